// A level cuts the ranks into parts, and the elements into ranges of exactly the parts' sizes. Each
// part lays out the pieces that it is sent in the order of their senders, and fills each of its
// ranks to the count that it had. So counts never change, and equal elements keep their order.
#include <granule/sort/distributed/levels.hpp>

#include <algorithm>
#include <cmath>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/selection.hpp>

namespace granule::sorting {
namespace {

/// Up to this many messages cost less than another level's rounds of selection.
constexpr std::uint64_t cheap_fan_out = 64;
/// A message this large costs more for its bytes than for being a message.
constexpr std::uint64_t worthwhile_message = 2048;

int choose_fan_out(const Shares& shares, std::size_t element_size) {
  const std::uint64_t block_bytes = shares.total() / shares.ranks() * element_size;
  return static_cast<int>(std::min<std::uint64_t>(
      std::max(cheap_fan_out, block_bytes / worthwhile_message), shares.ranks()));
}

/// The fewest parts that finish in as few levels as `fan_out` parts would.
int parts_for(int ranks, int fan_out) {
  int levels = 1;
  for (std::int64_t reach = fan_out; reach < ranks; reach *= fan_out) ++levels;
  return std::max(2, static_cast<int>(std::ceil(std::pow(ranks, 1.0 / levels) - 1e-6)));
}

}  // namespace

void merge_blocks(Group& group, Block& block, const Shares& shares, int fan_out) {
  if (group.size() == 1) return;
  const int parts = parts_for(group.size(), fan_out);
  const Shares members = Shares::even(group.size(), parts);
  const auto part_start = [&](int part) { return shares.start(static_cast<int>(members.start(part))); };

  std::vector<Search> searches;
  searches.reserve(parts - 1);
  for (int part = 1; part < parts; ++part) {
    searches.push_back({part_start(part), {0, 0}, {shares.total(), block.size()}});
  }
  const std::vector<std::size_t> cuts = find_cuts(group, block, std::move(searches));

  std::vector<std::uint64_t> pieces(parts);
  for (int part = 0; part < parts; ++part) pieces[part] = cuts[part + 1] - cuts[part];
  const bool last_level = parts == group.size();
  std::vector<std::uint64_t> before(parts);
  if (!last_level) before = group.exclusive_scan(pieces, before, std::plus{});
  std::vector<Parcel> sends;
  for (int part = 0; part < parts; ++part) {
    shares.add_holders(part_start(part) + before[part], pieces[part], sends);
  }
  block.exchange_and_merge(group, shares, announce(group, std::move(sends)));
  if (last_level) return;

  int part = 0;
  while (std::cmp_less_equal(members.start(part + 1), group.rank())) ++part;
  const auto first = static_cast<int>(members.start(part));
  const auto count = static_cast<int>(members.count(part));
  Group subgroup = group.subgroup(first, count);
  merge_blocks(subgroup, block, shares.part(first, count), fan_out);
}

void sample_sort(Group& group, Block& block, int fan_out) {
  const bool sorted = block.sort_if_easy();
  if (group.size() == 1) {
    if (!sorted) block.sort();
    return;
  }
  const auto [shares, all_sorted] = take_census(group, block.size(), block.signature(), sorted);
  if (fan_out == 0) fan_out = choose_fan_out(shares, block.element_size());
  if (fan_out >= group.size() && block.sort_by_shortcut(group, shares, all_sorted)) return;
  if (!sorted) block.sort();
  merge_blocks(group, block, shares, fan_out);
}

}  // namespace granule::sorting
