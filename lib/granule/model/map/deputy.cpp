#include <granule/model/map/deputy.hpp>
#include <utility>

namespace granule::mapping {

Deputy::Deputy(bool has_thread, std::function<void()> duty) : duty_(std::move(duty)) {
  if (has_thread) thread_ = std::thread([this] { watch(); });
}

Deputy::~Deputy() {
  if (!thread_.joinable()) return;
  {
    std::scoped_lock lock(dismissal_mutex_);
    is_dismissed_ = true;
  }
  dismissal_.notify_one();
  thread_.join();
}

void Deputy::watch() {
  std::uint64_t last_seen = 0;
  std::unique_lock lock(dismissal_mutex_);
  while (!dismissal_.wait_for(lock, tick, [this] { return is_dismissed_; })) {
    std::unique_lock post(post_, std::try_to_lock);
    if (!post || std::exchange(last_seen, absences_) != absences_) continue;
    try {
      duty_();
    } catch (...) {
      error_ = std::current_exception();
      return;
    }
  }
}

}  // namespace granule::mapping
