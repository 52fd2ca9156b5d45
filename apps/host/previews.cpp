#include "host/previews.hpp"

#include <fmt/format.h>

#include "host/manager.hpp"

namespace app::host {

Previews::Previews(const grid::Access& manager, std::int64_t run)
    : client_(manager),
      path_(fmt::format("/api/host/runs/{}/preview", run)),
      sender_([this](const std::stop_token& stop) { send_all(stop); }) {}

void Previews::show(std::string_view jpeg) {
  if (!jpeg.starts_with("\xff\xd8\xff")) return;
  const std::scoped_lock lock(mutex_);
  next_ = jpeg;
  changed_.notify_all();
}

void Previews::flush(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, std::chrono::seconds(2),
                    [this] { return next_.empty() && !is_sending_; });
}

void Previews::send_all(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds least_gap{65};
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !next_.empty(); }) && !stop.stop_requested()) {
    const std::string jpeg = std::exchange(next_, {});
    is_sending_ = true;
    lock.unlock();
    const auto next_turn = Clock::now() + least_gap;
    try {
      client_.ask({.method = "PUT", .path = path_, .body = jpeg, .stop = stop});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next one will do
    }
    pause(next_turn - Clock::now(), stop);
    lock.lock();
    is_sending_ = false;
    changed_.notify_all();
  }
}

}  // namespace app::host
