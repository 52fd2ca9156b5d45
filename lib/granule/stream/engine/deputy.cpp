#include <granule/core/platform.hpp>
#include <granule/stream/engine/deputy.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::chrono::duration<double> nap(10e-3);
constexpr double least_patience = 50e-3;
constexpr double patience_in_items = 4;
constexpr double patiences_until_stuck = 4;

double patience_with(const Tally& tally) {
  double item_time = tally.busy.get() / static_cast<double>(tally.items.get() + 1);
  return std::max(least_patience, patience_in_items * item_time);
}

}  // namespace

Deputy::Deputy(Duty duty) : duty_(std::move(duty)), thread_([this] { watch(); }) {}

Deputy::~Deputy() {
  {
    std::scoped_lock lock(mutex_);
    is_dismissed_ = true;
  }
  dismissal_.notify_one();
  thread_.join();
}

void Deputy::leave(const Task& anchor) {
  absentee_ = &anchor;
  naps_ = 0;
  put_baton_down();
}

void Deputy::come_back() {
  if (try_to_take_baton()) return;
  for (platform::Wait wait; !try_to_take_baton();) wait.pause();
}

bool Deputy::doze() {
  std::unique_lock lock(mutex_);
  return !dismissal_.wait_for(lock, nap, [&] { return is_dismissed_; });
}

void Deputy::watch() {
  while (doze()) {
    if (!try_to_take_baton()) continue;
    double patiences = nap.count() * naps_++ / patience_with(absentee_->tally());
    if (patiences >= 1) duty_(*absentee_, patiences >= patiences_until_stuck);
    put_baton_down();
  }
}

}  // namespace granule::stream::engine
