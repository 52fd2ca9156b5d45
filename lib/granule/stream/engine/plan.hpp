#pragma once

#include <granule/stream/balance/placement.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

/// As reports and manifests spell it.
const char* name_of(Kind kind);

/// What all ranks know of a run before it begins.
struct Plan {
  /// Throws `Error` if a stage asks for a rank that does not exist.
  Plan(std::span<const Stage> pipeline, int rank_count);

  /// Equal on ranks that run the same pipeline.
  std::size_t fingerprint() const;
  /// Whether the ranks need a balancer.
  bool may_change() const;
  /// Whether items of later stages can come to the rank, behind an anchor that may block.
  bool needs_deputy(int rank) const;

  std::span<const Stage> stages;
  int ranks;
  /// Where each stage begins. Anchors with no wish are spread evenly, in their order, from rank 0
  /// to the last.
  std::vector<int> homes;
  /// By rank: the index of its first anchor that may block, or one that is past all stages.
  std::vector<std::size_t> first_blocker;
  bool rebalances = true;
  /// Whether every rank can have a `Deputy`.
  bool has_deputies = false;
};

}  // namespace granule::stream::engine
