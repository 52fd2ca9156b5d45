#pragma once

#include <functional>
#include <granule/files/file.hpp>
#include <mutex>
#include <string_view>
#include <thread>

#include "rank/job.hpp"

namespace app::rank {

/// A rank's line to its host's daemon. With no daemon, events are printed, one to a line.
class HostLink {
 public:
  /// Make it before anything is printed: from then on each line reaches the log as it is written.
  explicit HostLink(const Job& job);
  ~HostLink();

  /// Gives up the right to open or accept connections, for every thread and process in the sandbox.
  /// This rank must have exchanged messages with every other, and no rank may load a stage until
  /// all have returned from this. Throws if the daemon does not confirm it.
  void seal();

  /// Calls `stop`, on another thread, if the daemon asks for it. That thread also tells the daemon
  /// if the network to another rank fails. Call it once, after `seal`.
  void on_stop(std::function<void()> stop);

  /// Threads may call it at once.
  void send(Event event, std::string_view body = {});

 private:
  bool receive(Command expected) const;

  granule::files::File socket_;
  std::mutex sending_;
  std::jthread listener_;
};

}  // namespace app::rank
