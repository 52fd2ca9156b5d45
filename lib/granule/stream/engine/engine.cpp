#include <granule/stream/engine/engine.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::uint64_t control_link = 0;
constexpr std::uint64_t liaison_link = 1;
static_assert(liaison_link < Wiring::first_link);

}  // namespace

Engine::Engine(const Group& group, const Plan& plan, const RunOptions& options)
    : group_(group),
      plan_(plan),
      control_(options.control != nullptr ? *options.control : own_control_),
      scheduler_(*this, group.size() > 1, [this] {
        last_task_ended_at_ = scheduler_.now();
        has_urgent_news = true;
        heed_alarm();
      }) {
  alarm = &control_.alarm_;
  stack_size = options.stack_size;
  {
    std::scoped_lock lock(control_.mutex_);
    control_.tallies_ = std::vector<Tally>(plan.stages.size());
    control_.snapshot_ = {};
  }
  if (group.size() > 1) hub_.emplace(group.mailbox(), group.lane(), &control_.alarm_);
  wiring_.emplace(plan, group_, hub_ ? &*hub_ : nullptr, options.channel, control_.tallies_,
                  static_cast<Host&>(*this), scheduler_);
  wire_control();
  if (plan.may_change()) liaison_.emplace(plan, group_, *hub_, liaison_link);
  if (plan.needs_deputy(group.rank())) {
    deputy =
        &deputy_.emplace([this](const Task& task, bool is_stuck) { stand_in(task, is_stuck); });
  }
}

Engine::~Engine() {
  deputy_.reset();
  if (hub_) hub_->shut_down();
  control_.stop_requested_ = false;
  std::scoped_lock lock(control_.mutex_);
  control_.requests_.clear();
}

void Engine::wire_control() {
  if (sink() == nullptr) {
    control_outlet_ = hub_->outlet(group_.address_of(plan_.homes.back()), control_link);
    return;
  }
  for (int rank = 0; rank < group_.size(); ++rank) {
    if (rank == group_.rank()) continue;
    control_inlets_.push_back(hub_->inlet(group_.address_of(rank), control_link));
  }
}

Outcome Engine::run() {
  control_.alarm_ = true;
  scheduler_.look_at_clock();
  started_at_ = last_task_ended_at_ = scheduler_.now();
  while (!is_over()) {
    try {
      publish_if_due(scheduler_.now());
      if (!take_round()) idle();
    } catch (...) {
      fail(std::current_exception());
    }
  }
  publish(platform::now());
  if (failure_) std::rethrow_exception(failure_);
  return outcome();
}

// A bulletin brings new links, so the hub's quiet means nothing until the last has been heard.
bool Engine::is_over() {
  if (!scheduler_.is_done()) return false;
  return failure_ || !hub_ || ((!liaison_ || liaison_->is_over()) && hub_->is_quiet());
}

bool Engine::take_round() {
  bool has_news = hub_ && std::exchange(news_, hub_->news()) != news_;
  if (has_news) scheduler_.wake_all();
  bool has_heard = !failure_ && exchange_bulletins(has_news);
  return scheduler_.take_turns() || has_heard;
}

void Engine::idle() {
  scheduler_.repay_workers(true);
  if (hub_) {
    hub_->wait_until([&] {
      if (&control_ != &own_control_) publish_if_due(platform::now());
      return hub_->news() != news_ || control_.alarm_ || control_.has_requests_;
    });
  }
  attend();
  scheduler_.look_at_clock();
}

void Engine::stand_in(const Task& absentee, bool is_stuck) {
  auto is_stranded = [&](const std::shared_ptr<Task>& task) {
    return task->stage() > absentee.stage() && plan_.stages[task->stage()].is_movable() &&
           static_cast<const Scan&>(*task).is_stranded();
  };
  is_held_up = true;
  scheduler_.look_at_clock();
  scheduler_.wake_all();
  try {
    attend();
    if (is_stuck && std::ranges::any_of(scheduler_.tasks(), is_stranded)) {
      blocker_ = absentee.stage();
    }
    while (take_round()) {
    }
  } catch (...) {
    fail(std::current_exception());
  }
  scheduler_.wake_all();
  is_held_up = false;
}

double Engine::attend() {
  double polling_time = 0;
  try {
    if (hub_ && !failure_) polling_time = hub_->poll_if_due();
  } catch (...) {
    fail(std::current_exception());
  }
  if (control_.alarm_.load(std::memory_order_relaxed)) heed_alarm();
  return polling_time;
}

void Engine::heed_alarm() {
  control_.alarm_ = false;
  if (failure_) return cancel_all();
  try {
    if (hub_) hub_->poll();
    bool wants_stop = control_.stop_requested_;
    if (sink() == nullptr) {
      if (wants_stop) control_outlet_->close();
      if (wants_stop || control_outlet_->farewell() != Farewell::none) cancel_all();
    } else if (sink()->state() == Task::State::finished) {
      for (const auto& inlet : control_inlets_) inlet->close();
      if (liaison_) liaison_->close();
      cancel_all();
    } else if (wants_stop || std::ranges::any_of(control_inlets_, &channel::Inlet::is_drained)) {
      sink()->input->cut_short();
      for (const auto& task : scheduler_.tasks()) {
        if (task.get() != sink()) task->cancel();
      }
    }
  } catch (...) {
    fail(std::current_exception());
  }
  for (const auto& task : scheduler_.tasks()) {
    if (task->state() != Task::State::finished && task->is_unheard()) task->cancel();
  }
}

void Engine::cancel_all() {
  for (const auto& task : scheduler_.tasks()) task->cancel();
  control_.alarm_ = !scheduler_.is_done();  // Keeps the fast paths shut.
}

void Engine::fail(const std::exception_ptr& error) {
  if (!failure_ || is_remote(failure_)) failure_ = error;
  if (hub_) hub_->fail(error);
  cancel_all();
}

}  // namespace granule::stream::engine
