#include <granule/sort/distributed/odd_even.hpp>

#include <granule/sort/distributed/levels.hpp>
#include <granule/sort/odd_even_rounds.hpp>

namespace granule::sorting {
namespace {

/// Both partners compare the two elements that face each other, and so reach the same answer.
bool blocks_overlap(Group& pair, Block& block) {
  const bool lower = pair.rank() == 0;
  const std::size_t edge = lower ? block.size() - 1 : 0;
  codec::Writer writer;
  block.write_pivot(edge, writer);
  const auto facing = pair.exchange(1 - pair.rank(), writer.body());
  codec::Reader reader(facing);
  return block.count_before(reader, edge, edge + 1, lower) == (lower ? 0 : 1);
}

}  // namespace

void odd_even_sort(Group& group, Block& block, const Shares& shares) {
  if (!block.sort_if_easy()) block.sort();
  odd_even_rounds(group, true, [&](int partner) {
    const int lower = std::min(group.rank(), partner);
    if (shares.count(lower + 1) == 0) return false;
    Group pair = group.subgroup(lower, 2);
    if (!blocks_overlap(pair, block)) return false;
    const Shares both = shares.part(lower, 2);
    if (!block.sort_by_shortcut(pair, both, true)) merge_blocks(pair, block, both, {.fan_out = 2});
    return true;
  });
}

}  // namespace granule::sorting
