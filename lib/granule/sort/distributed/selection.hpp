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

  bool done() const { return low.global == target || high.global == target; }
};

/// Returns 0, the local place of each target, and the block's size. Collective; the targets must
/// not fall, and must match on all ranks. Each round draws a few pivots for each target from the
/// whole group, so a sample's size does not grow with the number of ranks that feed it.
std::vector<std::size_t> find_cuts(Group& group, Block& block, std::vector<Search> searches);

}  // namespace granule::sorting
