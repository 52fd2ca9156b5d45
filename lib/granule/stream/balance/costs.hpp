#pragma once

#include <granule/stream/balance/messages.hpp>
#include <granule/stream/balance/pace.hpp>
#include <span>

namespace granule::stream::engine {

/// Explains the times that the ranks report as each stage's work, times each rank's slowness.
///
/// When a time changes, the witnesses are the same stage on other ranks, or else the other stages
/// on the same rank. With no witness the rank is suspected, since that invites a move, and the
/// stage's time on the next rank settles the matter.
class Costs {
 public:
  /// A change that matters to the pipeline's rate.
  struct Finding {
    std::size_t stage;
    int rank;
    /// If not, the stage's work has changed.
    bool blames_rank;
    /// A rank that had been blamed for the stage's time, in error.
    std::optional<int> acquitted;
  };

  /// `types` tells apart the types of the items that the stages write.
  Costs(std::span<const std::uint32_t> types, int ranks);

  /// `change` is what the stage has done on the rank since the last call.
  std::optional<Finding> observe(std::size_t stage, int rank, const Reading& change, double now);
  /// Says that a scan has left a rank. It is unknown until it has been timed on the next.
  void note_move(std::size_t stage);
  /// Gives slow ranks that have long had no work the benefit of the doubt, ever more seldom.
  void forgive(double now);

  /// Whether every stage that gets items has been timed.
  bool is_complete() const;
  bool has_ended(std::size_t stage) const { return stage < ended_; }
  /// Whether the stage takes enough time to bear on the pipeline's rate.
  bool matters(std::size_t stage) const { return matters(stage, stages_[stage].work); }

  // These are for each item of the source, and on a rank that is not slow.
  double seconds(std::size_t stage) const;
  /// How far off `seconds` may be.
  double doubt(std::size_t stage) const;
  double bytes_out(std::size_t stage) const;

  /// The seconds for an item of the stage that takes longest over one.
  double most_work() const;

  /// 1 or more.
  double slowness(int rank) const { return ranks_[rank].slowness; }
  /// The least of the ranks that have been timed.
  double least_slowness() const;

 private:
  struct Suspect {
    int rank;
    double former_slowness;
  };

  struct StageCosts {
    /// Seconds for each of its items, or 0 if unknown.
    double work = 0;
    /// How many items that rests on, and their `Pace::spread`.
    double evidence = 1;
    double spread = 0;
    bool is_timed = false;
    std::map<int, Pace> paces;
    std::optional<Suspect> suspect;
    /// Sums that fade. Their ratio is the items that it writes for each that it reads.
    double items_in = 0;
    double items_out = 0;
    int spells = 0;
    /// Its items for each of the source's, and the relative error of that.
    double flow = 1;
    double flow_error = 0;
    std::uint32_t item_type = 0;
    /// 0 until it has sent some to another rank.
    double item_bytes = 0;
  };

  struct RankCosts {
    double slowness = 1;
    /// When a stage that matters was last timed on it.
    std::optional<double> timed_at;
    int pardons = 0;
  };

  struct Testimony {
    int witnesses = 0;
    int agreeing = 0;
  };

  std::optional<Finding> judge(std::size_t stage, int rank, double now);
  void count_items(std::size_t stage, const Reading& change);
  bool matters(std::size_t stage, double item_time) const;
  double expected(std::size_t stage, int rank) const;
  void hear(Testimony& testimony, std::size_t stage, int rank, double surprise, double since) const;
  bool is_rank_to_blame(std::size_t stage, int rank, double surprise) const;
  Finding blame_rank(std::size_t stage, int rank, double surprise);
  Finding blame_stage(std::size_t stage, int rank, double surprise);
  /// Has the rank's stages timed afresh, except for one.
  void set_slowness(int rank, double slowness, std::optional<std::size_t> except = {});

  std::vector<StageCosts> stages_;
  std::vector<RankCosts> ranks_;
  /// How many stages at the front have ended.
  std::size_t ended_ = 0;
};

}  // namespace granule::stream::engine
