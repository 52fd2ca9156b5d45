#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <stop_token>

#include "grid/client.hpp"

namespace app::host {

using Clock = std::chrono::steady_clock;

/// Sleeps, unless or until `stop` is requested.
void pause(Clock::duration time, const std::stop_token& stop);

/// The manager as a run sees it: how to call it, and whether it is still there.
class Manager {
 public:
  explicit Manager(grid::Access access) : access_(std::move(access)) {}

  const grid::Access& access() const { return access_; }

  /// It has answered a status.
  void was_heard();
  /// Its machine answers and it does not, so it may be restarting, and has not given up the run.
  void was_closed();

  /// Throws `Failure` if the run must end: `stop` is requested, or the manager is lost.
  void check(const std::stop_token& stop) const;

  /// Repeats `calls` while the manager is away or busy, for as long as `check` allows.
  void insist(const std::stop_token& stop, const std::function<void()>& calls) const;

 private:
  grid::Access access_;
  Clock::time_point last_heard_;
  std::atomic<Clock::time_point> lost_at_;
};

}  // namespace app::host
