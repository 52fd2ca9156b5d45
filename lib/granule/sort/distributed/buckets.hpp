// The fastest way to sort large blocks of plain records, which needs no merge: all ranks partition
// by the same buckets, exchange once, and finish each bucket in cache.
#pragma once

#include <granule/sort/distributed/block.hpp>
#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// Collective. Returns false on every rank, having changed nothing, if a sample shows that the
/// keys' first words do not tell them apart, or if the blocks have too few records to sample.
bool sort_by_buckets(Group& group, const RecordOrder& order, Records records, const Shares& shares);

}  // namespace granule::sorting
