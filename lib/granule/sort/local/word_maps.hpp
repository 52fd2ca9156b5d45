// Element-by-element maps to and from words, on the best instruction set that the processor has.
#pragma once

#include <granule/sort/local/record_order.hpp>
#include <granule/sort/local/word_sort.hpp>

namespace granule::sorting {

/// Writes the word of each number of `size` bytes: the same word as `word_of` gives.
void numbers_to_words(Records numbers, std::size_t size, KeyFormat format, std::uint64_t* words);

/// The inverse, except that a zero loses its sign and a NaN its bits.
void words_to_numbers(const std::uint64_t* words, std::size_t size, KeyFormat format,
                      Records numbers);

/// Replaces each word by a tag: its distance from `min`, less the lowest `dropped_bits` bits, and
/// then its position in `index_bits` bits.
void words_to_tags(std::uint64_t* words, std::size_t count, std::uint64_t min, int dropped_bits,
                   int index_bits);

/// A map from words to small numbers that never reverses two words. It measures a word's distance
/// along two ranges laid end to end, so that a gap between them takes no cells.
struct CellMap {
  WordRange lower;
  WordRange upper;
  bool logarithmic;
  int shift;
};

void words_to_cells(const std::uint64_t* words, std::size_t count, const CellMap& map,
                    std::uint64_t* cells);

}  // namespace granule::sorting
