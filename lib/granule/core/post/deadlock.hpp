#pragma once

#include <granule/core/post/transport.hpp>

namespace granule::post {

/// How far a rank has come in the outermost call, or that it will make no more.
enum class Progress { working, returned, closing, finalizing };

/// Finds waits that can never end, at no cost to waits that are short.
///
/// A rank that has waited long sends a probe to the rank that it waits for. If that one has nothing
/// on its way to the first and is itself waiting, it passes the probe on. A probe that comes home,
/// or meets a rank that has returned, is proof. SimGrid reports deadlocks itself.
class DeadlockWatch {
 public:
  /// One wait for a letter.
  struct Vigil {
    int peer;
    Lane lane;
    std::uint64_t number;
    double next_probe = 0.05;
  };

  explicit DeadlockWatch(Transport& transport) : transport_(transport) {}

  /// Whether this rank will receive nothing more in the call.
  bool is_closing() const { return progress_ >= Progress::closing; }
  void set_progress(Progress progress) { progress_ = progress; }
  Vigil begin(int peer, Lane lane) { return {peer, lane, ++vigils_}; }
  /// Call it while waiting. Sends a probe if one is due.
  void keep(Vigil& vigil, double waited) {
    if (waited > vigil.next_probe) start_probe(vigil, waited);
  }
  /// Throws `Error` if the probe proves a deadlock. `vigil` is null unless this rank is waiting.
  void hear(Letter& probe, const Vigil* vigil);

 private:
  void start_probe(Vigil& vigil, double waited);
  void send_probe(const Vigil& vigil, std::uint64_t first_vigil, std::span<const int> path);

  Transport& transport_;
  Progress progress_ = Progress::working;
  std::uint64_t vigils_ = 0;
};

}  // namespace granule::post
