#include <granule/stream/engine/deputy.hpp>
#include <granule/stream/engine/task.hpp>
#include <utility>

namespace granule::stream::engine {

Task::Task(Host& host, Role role, std::size_t stage, Tally& tally)
    : host_(host), role_(role), stage_(stage), tally_(tally), fiber_(host.stack_size, [this] {
        live();
      }) {}

void Task::live() {
  try {
    if (goes_on()) run();
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): it has done its job.
  } catch (...) {
    fail();
  }
  try {
    hang_up();
  } catch (...) {
    fail();
  }
}

void Task::fail() {
  Whereabouts back(*this, false);
  host_.fail(std::current_exception());
}

bool Task::tell_deputy(bool is_away) {
  if (is_away != is_away_) is_away ? host_.deputy->leave(*this) : host_.deputy->come_back();
  return std::exchange(is_away_, is_away);
}

void Task::count_waiting(double now) {
  if (state_ == State::starved) tally_.starved += now - counted_until_;
  if (state_ == State::blocked) tally_.blocked += now - counted_until_;
  counted_until_ = now;
}

double Task::resume(double now) {
  count_waiting(now);
  state_ = State::ready;
  resumed_at_ = now;
  fiber_.resume();
  counted_until_ = platform::now();
  ran_ += counted_until_ - now;
  if (role_ != Role::worker) tally_.busy += counted_until_ - now;
  if (fiber_.has_returned()) state_ = State::finished;
  return counted_until_;
}

bool Task::goes_on() {
  // Polling serves the whole rank, and would pass for the work of whichever stage happens to do it.
  double polling_time = host_.attend();
  if (polling_time > 0 && role_ != Role::worker) tally_.count_as_starved(polling_time);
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
