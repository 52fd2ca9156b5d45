// A stable sort for plain records that fit in cache. It makes few comparisons and branches on none.
#pragma once

#include <granule/sort/local/merge.hpp>

namespace granule::sorting {

/// Merges each two neighbouring runs of `width` records.
template <class T>
void merge_pass(const T* from, std::size_t count, std::size_t width, T* to, const auto& less) {
  std::size_t at = 0;
  // Runs of equal length need no check of their bounds: each end takes exactly `width` records.
  for (; at + 4 * width <= count; at += 4 * width) {
    Merger<T> low(from + at, width, from + at + width, width, to + at);
    Merger<T> high(low.right_end, width, low.right_end + width, width, low.out_end);
    for (std::size_t i = 0; i < width; ++i) {
      low.step(less);
      high.step(less);
    }
    if (low.left != low.left_end || high.left != high.left_end) [[unlikely]] {
      break;  // An inconsistent comparator made the ends cross.
    }
  }
  for (; at < count; at += 2 * width) {
    const std::size_t first = std::min(width, count - at);
    const std::size_t second = std::min(width, count - at - first);
    merge_records(from + at, first, from + at + first, second, to + at, less);
  }
}

/// Returns whichever of the two arrays holds the result.
template <class T>
T* merge_sort(T* records, T* spare, std::size_t count, const auto& less) {
  if (count < 2) return records;
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    const bool swapped = less(records[i + 1], records[i]);
    copy_records(records + i + swapped, 1, spare + i);
    copy_records(records + i + !swapped, 1, spare + i + 1);
  }
  copy_records(records + count - 1, count % 2, spare + count - 1);
  for (std::size_t width = 2; width < count; width *= 2) {
    std::swap(records, spare);
    merge_pass(records, count, width, spare, less);
  }
  return spare;
}

}  // namespace granule::sorting
