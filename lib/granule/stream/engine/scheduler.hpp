#pragma once

#include <granule/stream/engine/worker.hpp>
#include <list>

namespace granule::stream::engine {

/// A rank's tasks, and the order of their turns.
class Scheduler {
 public:
  /// `on_end` is called whenever a task has finished. Turns cost simulated time if `has_peers`.
  Scheduler(const Task::Host& host, bool has_peers, std::function<void()> on_end)
      : host_(host), has_peers_(has_peers), on_end_(std::move(on_end)) {}

  void add(std::shared_ptr<Task> task);
  void add_worker(std::shared_ptr<Worker> worker);
  /// Those further down the pipeline come first.
  const std::list<std::shared_ptr<Task>>& tasks() const { return tasks_; }
  bool is_done() const;
  void wake_all();

  /// When the last turn or wait ended.
  double now() const { return now_; }
  void look_at_clock() { now_ = platform::now(); }

  /// Gives each task that wants it a turn, and returns whether any did.
  bool take_turns();
  /// Asks for more work for the workers, if the rank has time for it.
  void repay_workers(bool is_idle);

 private:
  bool is_due(const Task* task) const;
  /// If it `is_thorough`, the tasks that follow it on the rank run until they can do no more.
  void give_turn(Task& task, bool is_thorough);
  void forget_finished();

  const Task::Host& host_;
  bool has_peers_;
  std::function<void()> on_end_;
  /// The deputy may add one while a turn is under way.
  std::list<std::shared_ptr<Task>> tasks_;
  std::vector<std::shared_ptr<Worker>> workers_;
  bool has_finished_tasks_ = false;
  double now_ = 0;
};

}  // namespace granule::stream::engine
