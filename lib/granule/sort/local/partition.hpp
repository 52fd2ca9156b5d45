// Splitting records into buckets, stably and in place, with one look at each key.
#pragma once

#include <granule/sort/local/kernel.hpp>

namespace granule::sorting {

/// Returns where each bucket starts, and then where the last one ends.
std::vector<std::size_t> partition(Records records, std::size_t record_size,
                                   const Classifier& classifier);

}  // namespace granule::sorting
