// Finds where to cut every rank's sorted elements so that exact numbers of them lie below.
#pragma once

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

/// A place in the order of all ranks' elements, where a tie goes to the lower rank.
struct Place {
  std::uint64_t global;  ///< How many elements of all ranks lie before it.
  std::size_t local;     ///< How many of this rank's.
};

/// A place that is sought, between two that are known. The elements between those are sorted.
struct Search {
  std::uint64_t target;
  Place low;
  Place high;
  /// How far from the target a place may be.
  std::uint64_t tolerance = 0;

  Place nearest() const { return target - low.global <= high.global - target ? low : high; }
  bool done() const { return std::min(target - low.global, high.global - target) <= tolerance; }
};

/// Returns the start, the place of each target, and the `end`. Collective; the targets must
/// not fall, and must match on all ranks. Each round draws a few pivots for each target from the
/// whole group, so a sample's size does not grow with the number of ranks that feed it.
std::vector<Place> find_cuts(Group& group, Block& block, std::vector<Search> searches, Place end);

}  // namespace granule::sorting
