#include <granule/stream/engine/scheduler.hpp>

namespace granule::stream::engine {
namespace {

constexpr double operations_per_turn = 1000;
// A rank takes work from others unless its anchors have this many times as much waiting.
constexpr double pressing_backlog = 2;

}  // namespace

void Scheduler::add(std::shared_ptr<Task> task) {
  auto is_before = [&](const auto& other) { return other->stage() < task->stage(); };
  auto place = std::ranges::find_if(tasks_, is_before);
  tasks_.insert(place, std::move(task));
}

void Scheduler::add_worker(std::shared_ptr<Worker> worker) {
  add(worker);
  workers_.push_back(std::move(worker));
}

bool Scheduler::is_done() const {
  return std::ranges::all_of(
      tasks_, [](const auto& task) { return task->state() == Task::State::finished; });
}

void Scheduler::wake_all() {
  for (const auto& task : tasks_) task->wake();
}

bool Scheduler::is_due(const Task* task) const {
  if (task == nullptr || !task->wants_turn()) return false;
  return !host_.is_held_up || task->role() != Task::Role::fixed;
}

bool Scheduler::take_turns() {
  if (has_finished_tasks_ && !host_.is_held_up) forget_finished();
  bool any = false;
  // Tasks further down go first, so that items leave before more come in.
  for (bool is_choosy : {true, false}) {
    for (const auto& task : tasks_) {
      if (!is_due(task.get()) || (is_choosy && task->gives_way(now_))) continue;
      any = true;
      give_turn(*task, false);
    }
    if (any) break;
  }
  return any;
}

void Scheduler::give_turn(Task& task, bool is_thorough) {
  // In a simulation, stages that declare no work would otherwise never let another rank move.
  if (has_peers_) platform::charge(operations_per_turn);
  now_ = task.resume(now_);
  if (task.state() == Task::State::finished) {
    has_finished_tasks_ = true;
    on_end_();
  }
  if (!host_.is_held_up) repay_workers(false);
  // What it has written goes as far as it can, before the task has a chance to block.
  // The reader of a worker or a scan may have other supplies, and so never run dry.
  is_thorough |= task.role() == Task::Role::fixed;
  while (is_due(task.next_on_rank())) {
    give_turn(*task.next_on_rank(), is_thorough);
    if (!is_thorough) break;
  }
}

// One that was cancelled has not closed its trays, which still refer to it.
void Scheduler::forget_finished() {
  auto is_spent = [](const auto& task) {
    return task->state() == Task::State::finished && !task->is_cancelled();
  };
  std::erase_if(tasks_, is_spent);
  std::erase_if(workers_, is_spent);
  has_finished_tasks_ = false;
}

void Scheduler::repay_workers(bool is_idle) {
  for (const auto& worker : workers_) {
    channel::Inlet& inlet = worker->inlet();
    if (!inlet.owes()) continue;
    auto is_pressed = [&](const auto& task) {
      return task->is_pressed(pressing_backlog * worker->parcel_time());
    };
    bool is_owed_now = inlet.owes_much() || inlet.backlog() == 0;
    if (is_idle || (is_owed_now && std::ranges::none_of(tasks_, is_pressed))) inlet.repay();
  }
}

}  // namespace granule::stream::engine
