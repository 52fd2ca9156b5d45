// A level cuts the ranks into parts, and the elements into a range for each. A part lays out the
// pieces that it is sent in the order of their senders, so equal elements keep their order.
//
// Exact cuts let every rank keep its count, but take many rounds to find. For small blocks on many
// ranks it is cheaper to cut loosely, after one round, and to shift the sorted elements at the end.
#include <granule/sort/distributed/levels.hpp>

#include <algorithm>
#include <cmath>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/selection.hpp>

namespace granule::sorting {
namespace {

/// Up to this many messages cost less than another level's collectives.
constexpr std::uint64_t cheap_fan_out = 64;
/// A part that gets this much from each rank pays for its message, and for the search for its cut.
constexpr std::uint64_t worthwhile_loose_message = 2 << 10;
constexpr std::uint64_t worthwhile_exact_message = 32 << 10;
constexpr int least_loose_ranks = 5;
constexpr std::uint64_t most_loose_bytes = 1 << 20;

Strategy choose_strategy(const Shares& shares, std::size_t element_size) {
  const bool loose =
      shares.ranks() >= least_loose_ranks && shares.largest() * element_size <= most_loose_bytes;
  const std::uint64_t block_bytes = shares.total() / shares.ranks() * element_size;
  const std::uint64_t message = loose ? worthwhile_loose_message : worthwhile_exact_message;
  const std::uint64_t fan_out = std::max(cheap_fan_out, block_bytes / message);
  return {static_cast<int>(std::min<std::uint64_t>(fan_out, shares.ranks())), loose};
}

/// Half a part for tiny messages. With larger ones, imbalance costs more than pivots do.
std::uint64_t loose_tolerance(const Shares& shares, int parts, std::size_t element_size) {
  const double part = static_cast<double>(shares.total()) / parts;
  const double kilobytes = part / shares.ranks() * static_cast<double>(element_size) / 1024;
  return static_cast<std::uint64_t>(part / 2 / std::sqrt(std::max(kilobytes, 1.0)));
}

/// The fewest parts that finish in as few levels as `fan_out` parts would.
int parts_for(int ranks, int fan_out) {
  int levels = 1;
  for (std::int64_t reach = fan_out; reach < ranks; reach *= fan_out) ++levels;
  return std::max(2, static_cast<int>(std::ceil(std::pow(ranks, 1.0 / levels) - 1e-6)));
}

/// Spreads the elements between each two cuts evenly over the members of their part.
Shares spread_over_members(const std::vector<Place>& cuts, const Shares& members) {
  std::vector<std::uint64_t> starts;
  for (int part = 0; part < members.ranks(); ++part) {
    const auto count = static_cast<int>(members.count(part));
    const Shares even = Shares::even(cuts[part + 1].global - cuts[part].global, count);
    for (int i = 0; i < count; ++i) starts.push_back(cuts[part].global + even.start(i));
  }
  starts.push_back(cuts.back().global);
  return Shares(std::move(starts));
}

/// Sends each part its piece of the block.
std::vector<Parcel> deal(Group& group, const std::vector<Place>& cuts, const Shares& shares) {
  const std::size_t parts = cuts.size() - 1;
  std::vector<std::uint64_t> pieces(parts);
  for (std::size_t i = 0; i < parts; ++i) pieces[i] = cuts[i + 1].local - cuts[i].local;
  std::vector<std::uint64_t> before(parts);
  if (std::cmp_less(parts, group.size()))
    before = group.exclusive_scan(pieces, before, std::plus{});
  std::vector<Parcel> sends;
  for (std::size_t i = 0; i < parts; ++i) {
    shares.add_holders(cuts[i].global + before[i], pieces[i], sends);
  }
  return sends;
}

/// Where a block has ended up.
struct Outcome {
  std::uint64_t offset = 0;      ///< Of its first element in the sorted whole.
  std::optional<Shares> shares;  ///< Those of all ranks, which only a single level tells.
};

Outcome merge_in_levels(Group group, Block& block, Shares shares, Strategy strategy) {
  const int ranks = group.size();
  std::uint64_t offset = 0;
  while (group.size() > 1) {
    const int parts = parts_for(group.size(), strategy.fan_out);
    const Shares members = Shares::even(group.size(), parts);
    if (strategy.loose) shares = Shares::even(shares.total(), group.size());
    const Place end{shares.total(), block.size()};
    const auto tolerance =
        strategy.loose ? loose_tolerance(shares, parts, block.element_size()) : 0;
    std::vector<Search> searches;
    for (int part = 1; part < parts; ++part) {
      const std::uint64_t target = shares.start(static_cast<int>(members.start(part)));
      searches.push_back({target, {0, 0}, end, tolerance});
    }
    const std::vector<Place> cuts = find_cuts(group, block, std::move(searches), end);
    if (strategy.loose) shares = spread_over_members(cuts, members);
    Plan plan = announce(group, deal(group, cuts, shares));
    if (!strategy.loose) plan.largest_kept_count = shares.largest();
    block.exchange_and_merge(group, plan);
    if (parts == ranks) return {shares.start(group.rank()), shares};

    const int part = members.holder_of(group.rank());
    const auto first = static_cast<int>(members.start(part));
    const auto count = static_cast<int>(members.count(part));
    offset += shares.start(first);
    shares = shares.part(first, count);
    group = group.subgroup(first, count);
  }
  return {offset};
}

}  // namespace

void merge_blocks(Group& group, Block& block, const Shares& shares, Strategy strategy) {
  const auto [offset, loose] = merge_in_levels(group, block, shares, strategy);
  if (!strategy.loose) return;
  if (loose) return block.exchange_and_merge(group, loose->plan_change(shares, group.rank()));
  std::vector<Parcel> sends;
  shares.add_holders(offset, block.size(), sends);
  block.exchange_and_merge(group, announce(group, std::move(sends)));
}

void sample_sort(Group& group, Block& block, std::optional<Strategy> strategy) {
  const bool sorted = block.sort_if_easy();
  if (group.size() == 1) {
    if (!sorted) block.sort();
    return;
  }
  const auto [shares, all_sorted] = take_census(group, block.size(), block.signature(), sorted);
  if (!strategy) {
    strategy = choose_strategy(shares, block.element_size());
    const bool one_exact_level = strategy->fan_out == group.size() && !strategy->loose;
    if (one_exact_level && block.sort_by_shortcut(group, shares, all_sorted)) return;
  }
  if (!sorted) block.sort();
  merge_blocks(group, block, shares, *strategy);
}

}  // namespace granule::sorting
