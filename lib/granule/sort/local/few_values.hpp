// Records that are small, and take so few values that counting them sorts them.
#pragma once

#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// Sorts such records stably. Otherwise returns false, on most inputs at once, and changes nothing.
bool sort_if_few_values(const RecordOrder& order, Records records);

}  // namespace granule::sorting
