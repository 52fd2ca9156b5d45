#pragma once

#include <granule/stream/balance/liaison.hpp>
#include <granule/stream/control.hpp>
#include <granule/stream/engine/deputy.hpp>
#include <granule/stream/engine/outcome.hpp>
#include <granule/stream/engine/wiring.hpp>

namespace granule::stream::engine {

/// One rank's part of a run: its tasks, which take turns on the calling thread, and their links.
///
/// Beside the links that carry items, an empty one leads from every rank to the sink's. The rank
/// closes it to ask for a stop; the sink's rank closes it when the sink has returned, which cancels
/// all that still runs.
class Engine final : private Task::Host {
 public:
  /// The group's mailbox is the engine's alone while it lives.
  Engine(const Group& group, const Plan& plan, const RunOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Throws if any rank fails, once this rank's stages have unwound.
  Outcome run();

 private:
  void wire_control();
  Anchor* sink() const { return wiring_->anchor(plan_.stages.size() - 1); }
  double elapsed() const { return scheduler_.now() - started_at_; }

  bool is_over();
  /// Returns whether anything happened.
  bool take_round();
  void idle();
  /// The deputy's duty.
  void stand_in(const Task& absentee, bool is_stuck);

  double attend() override;
  void fail(const std::exception_ptr& error) override;
  void heed_alarm();
  void cancel_all();

  // Telling the user and the balancer, and hearing from them: engine_reports.cpp.
  Reading reading_of(std::size_t stage) const;
  /// Returns whether any came.
  bool exchange_bulletins(bool has_news);
  /// Returns whether one was due.
  bool send_sample();
  std::map<std::size_t, int> take_requests();
  void publish_if_due(double now);
  void publish(double now);
  Outcome outcome();

  Group group_;
  const Plan& plan_;
  Control own_control_;
  Control& control_;
  /// Absent if there is one rank.
  std::optional<channel::Hub> hub_;
  Scheduler scheduler_;
  std::optional<Wiring> wiring_;
  /// Absent if nothing can move.
  std::optional<Liaison> liaison_;
  std::optional<Deputy> deputy_;

  /// On the sink's rank, a link from each other rank. Elsewhere, the link to it.
  std::vector<std::shared_ptr<channel::Inlet>> control_inlets_;
  std::shared_ptr<channel::Outlet> control_outlet_;

  std::uint64_t news_ = 0;
  double started_at_ = 0;
  double last_task_ended_at_ = 0;
  double next_snapshot_at_ = 0;
  double next_sample_at_ = 0;
  /// The sum of all stages' items when the last sample was sent.
  std::uint64_t sampled_items_ = 0;
  /// See `Sample::blocker`.
  std::optional<std::size_t> blocker_;
  std::exception_ptr failure_;
};

}  // namespace granule::stream::engine
