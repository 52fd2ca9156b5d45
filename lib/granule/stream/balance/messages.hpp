#pragma once

// What the ranks and the balancer, which lives on the sink's rank, say to each other.

#include <granule/measure/stream_report.hpp>
#include <granule/stream/engine/fitness.hpp>
#include <map>
#include <optional>

namespace granule::stream::engine {

/// What a stage has done on one rank since the run began.
struct Reading {
  std::uint64_t items = 0;
  std::uint64_t items_out = 0;
  std::uint64_t bytes_out = 0;
  double busy = 0;
  std::uint32_t arrivals = 0;
  bool has_ended = false;

  void serialize(auto& archive, unsigned /*version*/) {
    archive & items & items_out & bytes_out & busy & arrivals & has_ended;
  }
};

/// From a rank.
struct Sample {
  std::vector<Reading> stages;
  /// The ranks that the user wants stages to go to.
  std::map<std::size_t, int> requests;
  /// An anchor that has long been away, while a later scan on the rank has items.
  std::optional<std::size_t> blocker;

  void serialize(auto& archive, unsigned /*version*/) { archive & stages & requests & blocker; }
};

/// To all ranks.
struct Bulletin {
  /// Those of scans are to be made. Those of maps have been seen.
  std::vector<StageMove> moves;
  /// For each rank, or empty if none has changed.
  std::vector<Fitness> fitness;

  bool is_empty() const { return moves.empty() && fitness.empty(); }
  void serialize(auto& archive, unsigned /*version*/) { archive & moves & fitness; }
};

/// The causes of moves, as reports spell them.
namespace cause {
inline constexpr const char* heavy_stage = "heavy stage";
inline constexpr const char* slow_rank = "slow rank";
inline constexpr const char* making_room = "making room";
inline constexpr const char* blocked_rank = "blocked rank";
inline constexpr const char* requested = "requested";
}  // namespace cause

}  // namespace granule::stream::engine
