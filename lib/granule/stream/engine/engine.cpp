#include <granule/stream/engine/engine.hpp>

namespace granule::stream::engine {
namespace {

using channel::Farewell;

constexpr double poll_interval = 20e-6;
constexpr double publishing_interval = 50e-3;
constexpr double operations_per_turn = 1000;
// A rank takes work from others unless its anchors have this many times as much waiting.
constexpr double pressing_backlog = 2;

bool is_finished(const std::unique_ptr<Task>& task) {
  return task->state() == Task::State::finished;
}

}  // namespace

Engine::Engine(const Group& group, std::span<const Stage> stages, std::span<const int> homes,
               const RunOptions& options)
    : group_(group),
      stages_(stages),
      homes_(homes),
      options_(options),
      control_(options.control != nullptr ? *options.control : own_control_) {
  alarm = &control_.alarm_;
  {
    std::scoped_lock lock(control_.mutex_);
    control_.tallies_ = std::vector<Tally>(stages.size());
  }
  if (group.size() > 1) hub_.emplace(group.mailbox(), group.lane(), &control_.alarm_);
  wire();
}

Engine::~Engine() {
  if (hub_) hub_->shut_down();
  control_.stop_requested_ = false;
}

Outcome Engine::run() {
  control_.alarm_ = true;
  double start = started_at_ = now_ = platform::now();
  while (!std::ranges::all_of(tasks_, is_finished)) {
    try {
      if (!take_turns()) idle();
    } catch (...) {
      fail(std::current_exception());
    }
  }
  publish();
  Outcome outcome{control_.counters(), tasks_.empty() ? 0 : platform::now() - start};
  if (sink_ != nullptr) {
    outcome.first_item_time = sink_->input->first_item_at().value_or(start) - start;
    outcome.stopped = sink_->input->was_cut_short();
  }

  for (heed_alarm(); !failure_ && hub_ && !hub_->is_quiet(); heed_alarm()) {
    hub_->wait_until([&] { return control_.alarm_.load(); });
  }
  if (failure_) std::rethrow_exception(failure_);
  return outcome;
}

bool Engine::take_turns() {
  bool any = false;
  wake_on_news();
  // Tasks further down go first, so that items leave before more come in.
  for (std::size_t index = tasks_.size(); index-- > 0;) {
    if (!tasks_[index]->wants_turn()) continue;
    any = true;
    give_turn(*tasks_[index]);
  }
  return any;
}

void Engine::give_turn(Task& task) {
  // In a simulation, stages that declare no work would otherwise never let another rank move.
  if (hub_) platform::charge(operations_per_turn);
  now_ = task.resume(now_);
  if (task.state() == Task::State::finished) heed_alarm();
  repay_workers(false);
  // What it has written goes as far as it can, before the task has a chance to block.
  while (task.next_on_rank != nullptr && task.next_on_rank->wants_turn()) {
    give_turn(*task.next_on_rank);
  }
}

void Engine::wake_on_news() {
  if (!hub_ || std::exchange(news_, hub_->news()) == news_) return;
  for (const auto& task : tasks_) task->wake();
}

void Engine::repay_workers(bool is_idle) {
  for (Worker* worker : workers_) {
    channel::Inlet& inlet = worker->inlet();
    if (!inlet.owes()) continue;
    auto is_pressed = [&](const auto& task) {
      return task->is_pressed(pressing_backlog * worker->parcel_time());
    };
    bool is_due = inlet.owes_much() || inlet.backlog() == 0;
    if (is_idle || (is_due && std::ranges::none_of(tasks_, is_pressed))) inlet.repay();
  }
}

void Engine::idle() {
  repay_workers(true);
  if (hub_) hub_->wait_until([&] { return hub_->news() != news_ || control_.alarm_; });
  attend();
  now_ = platform::now();
}

void Engine::publish() {
  published_at_ = platform::now();
  Snapshot snapshot{published_at_ - started_at_};
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    snapshot.stages.push_back(
        {control_.tallies_[index].counters(), homes_[index] == group_.rank()});
  }
  std::scoped_lock lock(control_.mutex_);
  control_.snapshot_ = std::move(snapshot);
}

void Engine::attend() {
  if (now_ - published_at_ >= publishing_interval) publish();
  if (hub_ && !failure_ && platform::now() - polled_at_ >= poll_interval) {
    try {
      hub_->poll();
    } catch (...) {
      fail(std::current_exception());
    }
    polled_at_ = platform::now();
  }
  if (control_.alarm_.load(std::memory_order_relaxed)) heed_alarm();
}

void Engine::heed_alarm() {
  control_.alarm_ = false;
  if (failure_) return cancel_all();
  try {
    if (hub_) hub_->poll();
    bool wants_stop = control_.stop_requested_;
    if (sink_ == nullptr) {
      if (wants_stop) control_outlet_->close();
      if (wants_stop || control_outlet_->farewell() != Farewell::none) cancel_all();
    } else if (sink_->state() == Task::State::finished) {
      for (const auto& inlet : control_inlets_) inlet->close();
      cancel_all();
    } else if (wants_stop || std::ranges::any_of(control_inlets_, &channel::Inlet::is_drained)) {
      sink_->input->cut_short();
      for (const auto& task : tasks_) {
        if (task.get() != sink_) task->cancel();
      }
    }
  } catch (...) {
    fail(std::current_exception());
  }
  for (const auto& task : tasks_) {
    if (task->is_unheard()) task->cancel();
  }
}

void Engine::cancel_all() {
  for (const auto& task : tasks_) task->cancel();
  control_.alarm_ = !std::ranges::all_of(tasks_, is_finished);  // Keeps the fast paths shut.
}

void Engine::fail(const std::exception_ptr& error) {
  if (!failure_ || is_remote(failure_)) failure_ = error;
  if (hub_) hub_->fail(error);
  cancel_all();
}

}  // namespace granule::stream::engine
