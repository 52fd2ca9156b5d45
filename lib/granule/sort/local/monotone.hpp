// Records that need next to no sorting.
#pragma once

#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// Sorts records, stably, that are in order or in reverse order; otherwise returns false at once.
bool sort_if_monotone(const RecordOrder& order, Records records);

}  // namespace granule::sorting
