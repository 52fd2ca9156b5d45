// The tuned odd-even sort.
#pragma once

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

/// Sorts blocks of which only the tail is short. Collective.
void odd_even_sort(Group& group, Block& block, const Shares& shares);

}  // namespace granule::sorting
