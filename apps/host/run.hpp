#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "host/journal.hpp"
#include "host/manager.hpp"
#include "host/settings.hpp"

namespace app::host {

/// This host's part in one attempt at a run, on a thread of its own. The destructor kills what
/// still runs, and waits until it has gone.
class Run {
 public:
  Run(Settings settings, const Manager& manager, grid::Machine machine, grid::RunOrder order,
      std::shared_ptr<Journal> journal);

  /// Takes the step and the ticket from a later order. Returns false if that is for another run.
  bool follow(const grid::RunOrder& order);

 private:
  void work(const std::stop_token& stop);
  void check_order() const;
  grid::RunOrder await_launch(const std::stop_token& stop);
  void take_part(const std::stop_token& stop);
  bool should_stop();

  const Settings settings_;
  const Manager& manager_;
  const grid::Machine machine_;
  const grid::RunOrder order_;
  const std::shared_ptr<Journal> journal_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  grid::Step step_ = grid::Step::prepare;
  grid::Json ticket_;
  std::jthread worker_;
};

}  // namespace app::host
