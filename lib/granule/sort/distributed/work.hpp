// What sorting costs in a simulation. An operation is about one cycle of a current processor.
#pragma once

#include <cmath>
#include <cstddef>

#include <granule/core/platform.hpp>
#include <granule/sort/local/record_order.hpp>

namespace granule::sorting::work {

inline constexpr double branching_comparison = 10;
inline constexpr double branchless_comparison = 4;
/// One record's share of a partition, or of a sort in cache by its key's words.
inline constexpr double radix_level = 8;
inline constexpr double byte_copied = 0.1;

inline void each(std::size_t count, double operations) {
  platform::charge(static_cast<double>(count) * operations);
}

/// Charges for `count` paths down a binary tree that has so many leaves: a sort, if the two are
/// equal, or a merge of so many runs, or searches among so many elements.
inline void tree(std::size_t count, std::size_t leaves, double comparison) {
  if (leaves > 1) each(count, std::log2(static_cast<double>(leaves)) * comparison);
}

inline void sort(const RecordOrder& order, std::size_t count) {
  constexpr std::size_t cached = std::size_t{1} << 17;
  if (order.decided_by_one_word()) {
    each(count, count > cached ? 2 * radix_level : radix_level);
  } else {
    tree(count, count, branchless_comparison);
  }
}

}  // namespace granule::sorting::work
