// The schedule of block odd-even sort, and its rule for block sizes, for any kind of block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include <bit>
#include <granule/core/group.hpp>

namespace granule::sorting {

/// How many of a pair's `total` elements the lower partner keeps, where `capacity` is the size of
/// the largest block at the start. Under this rule n rounds sort any n blocks; if every block kept
/// its size they would not. Blocks of ceil(N/n) with only the tail short do keep their sizes.
constexpr std::uint64_t lower_share(std::uint64_t total, std::uint64_t capacity) {
  return std::min(total, capacity);
}

/// Runs the rounds on sorted blocks. Collective. `merge_split(partner)` is called on both ranks of
/// each pair: it leaves the lesser elements on the lower rank, and returns whether any moved.
/// With `stop_early`, which must match on all ranks, two rounds that move nothing end the sort.
inline void odd_even_rounds(Group& group, bool stop_early,
                            const std::function<bool(int partner)>& merge_split) {
  int moved = 0;
  for (int round = 0; round < group.size(); ++round) {
    const int partner = group.rank() + ((group.rank() + round) % 2 == 0 ? 1 : -1);
    if (partner >= 0 && partner < group.size() && merge_split(partner)) moved = 1;
    if (stop_early && round % 2 == 1 && round + 1 < group.size()) {
      if (group.all_reduce(moved, std::bit_or{}) == 0) return;
      moved = 0;
    }
  }
}

}  // namespace granule::sorting
