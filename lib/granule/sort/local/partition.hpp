// Splitting records into buckets, stably, with one look at each key.
#pragma once

#include <granule/sort/local/kernel.hpp>

namespace granule::sorting {

/// Writes the records to `out`, bucket after bucket, and spoils `records`. Returns where each
/// bucket starts, and then where the last one ends.
std::vector<std::size_t> partition(Records records, std::size_t record_size,
                                   const Classifier& classifier, std::byte* out);

}  // namespace granule::sorting
