#include <granule/stream/engine/task.hpp>

namespace granule::stream::engine {

Task::Task(Host& host, Tally& tally, bool is_anchor, std::size_t stack_size)
    : host_(host), tally_(tally), is_anchor_(is_anchor), fiber_(stack_size, [this] { live(); }) {}

void Task::live() {
  try {
    if (goes_on()) run();
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): it has done its job.
  } catch (...) {
    host_.fail(std::current_exception());
  }
  try {
    hang_up();
  } catch (...) {
    host_.fail(std::current_exception());
  }
}

double Task::resume(double now) {
  if (state_ == State::starved) tally_.starved += now - suspended_at_;
  if (state_ == State::blocked) tally_.blocked += now - suspended_at_;
  state_ = State::ready;
  resumed_at_ = now;
  fiber_.resume();
  suspended_at_ = platform::now();
  ran_ += suspended_at_ - now;
  if (is_anchor_) tally_.busy += suspended_at_ - now;
  if (fiber_.has_returned()) state_ = State::finished;
  return suspended_at_;
}

bool Task::goes_on() {
  host_.attend();
  if (!is_cancelled_) return true;
  if (std::uncaught_exceptions() > 0) return false;
  throw Cancelled{};
}

void Task::sleep(State reason) {
  state_ = reason;
  is_awake_ = false;
  fiber_.suspend();
}

}  // namespace granule::stream::engine
