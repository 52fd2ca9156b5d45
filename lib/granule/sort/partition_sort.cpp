#include <granule/sort/partition_sort.hpp>

namespace granule::sorting {
namespace {

constexpr std::uint64_t no_change = ~std::uint64_t{0};

/// The first and the last position on this rank whose key differs from the one before it.
std::array<std::uint64_t, 2> key_changes(Group& group, Block& block, const Shares& even) {
  const int rank = group.rank();
  const std::size_t count = block.size();
  if (count == 0) return {no_change, no_change};  // So are all later ranks.

  codec::Writer last;
  block.write_pivot(count - 1, last);
  std::vector<std::byte> previous;
  const bool has_next = even.start(rank + 1) < even.total();
  group.shift(has_next ? rank + 1 : nobody, last.body(), rank > 0 ? rank - 1 : nobody, previous);

  codec::Reader previous_key(previous);
  const std::size_t first = rank > 0 ? block.count_before(previous_key, 0, count, true) : 0;
  if (first == count) return {no_change, no_change};
  codec::Reader last_key(last.body());
  const std::uint64_t start = even.start(rank) + first;
  return {start, start + block.count_before(last_key, first, count, false)};
}

}  // namespace

Shares shares_of_whole_keys(Group& group, Block& block, const Shares& even) {
  std::vector<std::uint64_t> changes;
  for (const auto& ends : group.all_gather(key_changes(group, block, even))) {
    if (ends[0] != no_change) changes.insert(changes.end(), ends.begin(), ends.end());
  }
  changes.push_back(even.total());

  std::vector<std::uint64_t> starts(group.size() + 1);
  for (int rank = 1; rank <= group.size(); ++rank) {
    const std::uint64_t ideal = even.start(rank);
    const auto above = std::ranges::lower_bound(changes, ideal);
    starts[rank] = *above == ideal || *above - ideal <= ideal - above[-1] ? *above : above[-1];
  }
  return Shares(std::move(starts));
}

}  // namespace granule::sorting
