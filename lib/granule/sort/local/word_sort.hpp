// Sorting words that fit in cache, on the best instruction set that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace granule::sorting {

struct WordRange {
  std::uint64_t min;
  std::uint64_t max;
};

/// The least and the greatest of one or more words.
WordRange range_of(const std::uint64_t* words, std::size_t count);

/// Sorts fewer than 2^32 words that lie within `range`, and returns whichever of the two arrays
/// holds the result. Words that differ only in their lowest `sorted_bits` bits are already in
/// order, and those bits of `range.min` are zero.
std::uint64_t* sort_words(std::uint64_t* words, std::uint64_t* spare, std::size_t count,
                          WordRange range, int sorted_bits = 0);

}  // namespace granule::sorting
