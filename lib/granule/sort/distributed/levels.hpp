// Sample sort, in as many levels as the number of ranks and the size of their blocks call for.
#pragma once

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

/// Sorts the blocks of all ranks as one sequence, stably. Collective. `fan_out` is the most parts
/// that a level cuts a group into; 0 leaves the choice to the sort.
void sample_sort(Group& group, Block& block, int fan_out = 0);

/// The same, for blocks that are each sorted already.
void merge_blocks(Group& group, Block& block, const Shares& shares, int fan_out);

}  // namespace granule::sorting
