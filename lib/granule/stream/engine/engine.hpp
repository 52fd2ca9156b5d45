#pragma once

#include <granule/stream/control.hpp>
#include <granule/stream/engine/anchor.hpp>
#include <granule/stream/engine/worker.hpp>

namespace granule::stream::engine {

/// What one rank knows of a run, once it has ended.
struct Outcome {
  std::vector<StageCounters> counters;
  /// Seconds until this rank's last task ended.
  double time = 0;
  /// These are known on the sink's rank.
  double first_item_time = 0;
  bool stopped = false;

  void serialize(auto& archive, unsigned /*version*/) {
    archive & counters & time & first_item_time & stopped;
  }
};

/// One rank's part of a run: its tasks, which take turns on the calling thread, and their links.
///
/// Beside the links that carry items, an empty one leads from every rank to the sink's. The rank
/// closes it to ask for a stop; the sink's rank closes it when the sink has returned, which cancels
/// all that still runs.
class Engine final : private Task::Host {
 public:
  /// `homes` is what `place` gave. The group's mailbox is the engine's alone while it lives.
  Engine(const Group& group, std::span<const Stage> stages, std::span<const int> homes,
         const RunOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Throws if any rank fails, once this rank's stages have unwound.
  Outcome run();

 private:
  // Setting up, in wiring.cpp.
  void wire();
  void wire_segment(std::size_t first, std::size_t last, Anchor* head, Anchor* tail);
  void wire_control();
  Dispatcher::Workers links_to_workers(std::size_t first);
  Shipment shipment(int to, std::uint64_t link, const ItemType& type, channel::Role role,
                    std::size_t sharers);
  std::shared_ptr<channel::Inlet> inlet(int from, std::uint64_t link);

  void attend() override;
  void fail(const std::exception_ptr& error) override;
  void heed_alarm();
  void cancel_all();
  /// Gives each task that wants it a turn, and returns whether any did.
  bool take_turns();
  void give_turn(Task& task);
  void wake_on_news();
  void repay_workers(bool is_idle);
  void idle();
  void publish();

  Group group_;
  std::span<const Stage> stages_;
  std::span<const int> homes_;
  RunOptions options_;
  Control own_control_;
  Control& control_;
  /// Absent if there is one rank.
  std::optional<channel::Hub> hub_;

  /// In the stages' order.
  std::vector<std::unique_ptr<Task>> tasks_;
  std::vector<Worker*> workers_;
  /// On the sink's rank, the sink and a link from each other rank. Elsewhere, the link to it.
  Anchor* sink_ = nullptr;
  std::vector<std::shared_ptr<channel::Inlet>> control_inlets_;
  std::shared_ptr<channel::Outlet> control_outlet_;

  std::uint64_t news_ = 0;
  double polled_at_ = 0;
  double started_at_ = 0;
  double published_at_ = 0;
  /// When the last turn or wait ended.
  double now_ = 0;
  std::exception_ptr failure_;
};

}  // namespace granule::stream::engine
