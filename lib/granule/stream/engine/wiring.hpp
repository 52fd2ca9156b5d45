#pragma once

#include <granule/core/group.hpp>
#include <granule/stream/engine/plan.hpp>
#include <granule/stream/engine/scan.hpp>
#include <granule/stream/engine/scheduler.hpp>

namespace granule::stream::engine {

/// Makes a rank's tasks, and the links between them. A segment is the stretch from one anchor to
/// the next, with the maps between them, if any. A move wires the segments on both sides anew.
///
/// Every rank goes through all links of all ranks, in the same order, and so numbers them alike.
class Wiring {
 public:
  /// Lower numbers are left for the engine's own links.
  static constexpr std::uint64_t first_link = 2;

  /// `hub` is null if there is one rank. There is a tally for each stage.
  Wiring(const Plan& plan, const Group& group, channel::Hub* hub, const ChannelOptions& options,
         std::span<Tally> tallies, Task::Host& host, Scheduler& scheduler);

  /// Every rank must make the same moves in the same order, between its tasks' turns.
  void move(std::size_t stage, int to);
  void set_fitness(std::span<const Fitness> fitness);

  /// Null unless the stage's home is this rank.
  Anchor* anchor(std::size_t stage) const { return anchors_[stage].get(); }
  /// The mean of those links that hold any of what the stage has written here.
  double fullness(std::size_t stage) const;

 private:
  /// Its ends on this rank, if it has any.
  struct Link {
    std::shared_ptr<Delivery> delivery;
    std::shared_ptr<channel::Inlet> inlet;
    std::shared_ptr<Tray> tray;

    void add_to(Intake& intake) const;
  };

  std::size_t anchor_before(std::size_t stage) const;
  std::size_t anchor_after(std::size_t stage) const;
  /// Who may run the maps after the anchor `first`, with no links yet.
  std::vector<Helper> helpers_after(std::size_t first) const;

  /// For what `stage` writes. `sharers` links have the memory limit between them.
  Link connect(int from, int to, std::size_t stage, channel::Role role, std::size_t sharers = 1);
  void add_anchor(std::size_t stage, std::shared_ptr<channel::Inlet> luggage);
  void add_worker(std::size_t first, Worker::Links links);
  void wire_segment(std::size_t first);

  const Plan& plan_;
  const Group& group_;
  channel::Hub* hub_;
  ChannelOptions options_;
  std::span<Tally> tallies_;
  Task::Host& host_;
  Scheduler& scheduler_;

  std::vector<int> homes_;
  std::vector<Fitness> fitness_;
  std::uint64_t next_link_ = first_link;
  // By stage. The chains are those after anchors.
  std::vector<std::optional<Chain>> chains_;
  std::vector<std::unique_ptr<Scanner>> scanners_;
  std::vector<std::shared_ptr<Anchor>> anchors_;
  std::vector<std::vector<std::weak_ptr<Delivery>>> deliveries_;
};

}  // namespace granule::stream::engine
