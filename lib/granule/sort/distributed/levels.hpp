// Sample sort, in as many levels as the number of ranks and the size of their blocks call for.
#pragma once

#include <optional>

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

struct Strategy {
  /// The most parts that a level cuts a group into.
  int fan_out;
  /// Whether counts may drift until the end, which saves rounds of messages but takes memory.
  bool loose = false;
};

/// Sorts the blocks of all ranks as one sequence, stably. Collective.
void sample_sort(Group& group, Block& block, std::optional<Strategy> strategy = std::nullopt);

/// The same, for blocks that are each sorted already.
void merge_blocks(Group& group, Block& block, const Shares& shares, Strategy strategy);

}  // namespace granule::sorting
