#include "host/manager.hpp"

#include <condition_variable>
#include <mutex>

#include "host/failure.hpp"

namespace app::host {

void pause(Clock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

void Manager::was_heard() {
  last_heard_ = Clock::now();
  lost_at_ = last_heard_ + grid::lease;
}

void Manager::was_closed() {
  constexpr std::chrono::minutes longest_restart{2};
  lost_at_ = std::min(Clock::now() + grid::lease, last_heard_ + longest_restart);
}

void Manager::check(const std::stop_token& stop) const {
  if (stop.stop_requested()) throw Failure(grid::Fault::host, "its daemon was shut down");
  if (Clock::now() > lost_at_.load()) throw Failure(grid::Fault::host, "it lost the manager");
}

void Manager::insist(const std::stop_token& stop, const std::function<void()>& calls) const {
  constexpr int too_many_requests = 429;
  while (true) {
    try {
      return calls();
    } catch (const grid::Unreachable&) {
      check(stop);
    } catch (const grid::Refused& refusal) {
      if (refusal.status != too_many_requests) throw;
      check(stop);
    }
    pause(std::chrono::milliseconds(250), stop);
  }
}

}  // namespace app::host
