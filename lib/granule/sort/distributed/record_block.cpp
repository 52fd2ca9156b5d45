#include <granule/sort/distributed/record_block.hpp>

#include <granule/sort/distributed/buckets.hpp>
#include <granule/sort/distributed/exchange.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/few_values.hpp>
#include <granule/sort/local/local_sorter.hpp>
#include <granule/sort/local/monotone.hpp>
#include <granule/sort/local/rewriter.hpp>

namespace granule::sorting {
namespace {

/// Two blocks this small take less time to trade whole than their cut takes to find.
constexpr std::size_t whole_trade_bytes = std::size_t{64} << 10;
/// Blocks this large have left the cache, so that a merge costs a pass over memory.
constexpr std::size_t bucket_bytes = std::size_t{1} << 20;
/// Beyond this, too many of the buckets would straddle two ranks.
constexpr int bucket_ranks = 128;
/// More runs than this are sorted again by their words sooner than they are merged.
constexpr std::size_t most_merged_runs = 8;

}  // namespace

void sort_records(const RecordOrder& order, Records records) {
  LocalSorter(order).sort({records});
  work::sort(order, records.count);
}

bool RecordBlock::sort_if_easy() {
  sorted_ = sort_if_monotone(order_, records_) || sort_if_few_values(order_, records_);
  if (sorted_) work::each(size(), work::branchless_comparison);
  return sorted_;
}

void RecordBlock::sort() {
  sort_records(order_, records_);
  sorted_ = true;
}

void RecordBlock::write_pivot(std::size_t index, codec::Writer& writer) const {
  writer.write(records_.data + index * size_, size_);
}

std::size_t RecordBlock::count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                                      bool with_ties) {
  return order_.count_before({records_.data + begin * size_, end - begin},
                             pivot_.hold({pivot.take(size_), size_}), with_ties);
}

void RecordBlock::exchange_and_merge(Group& group, const Plan& plan) {
  if (plan.moves_nothing(group.rank())) return;
  if (plan.largest_kept_count) {
    std::vector<std::vector<Stretch>> targets;
    targets.reserve(plan.receives.size());
    for (std::size_t first = 0; const Parcel& parcel : plan.receives) {
      targets.push_back({{std::exchange(first, first + parcel.count), parcel.count}});
    }
    exchange_in_place(group, plan, records_, size_, std::move(targets));
  } else {
    Scratch& unused = away_[away_[0].data() == records_.data ? 1 : 0];
    const std::size_t count = plan.received_count();
    const Records arrived{unused.reserve<std::byte>(count * size_), count};
    transfer_records(group, plan, size_, records_.data, arrived.data);
    records_ = arrived;
  }
  merge_parcels(plan.receives);
}

void RecordBlock::commit() {
  if (records_.data != home_) std::copy_n(records_.data, size() * size_, home_);
}

void RecordBlock::merge_parcels(const std::vector<Parcel>& parcels) {
  // Parcels that happen to follow each other in order are one run.
  std::vector<std::size_t> starts;
  for (std::size_t start = 0; const Parcel& parcel : parcels) {
    const std::byte* first = records_.data + start * size_;
    if (start == 0 || order_.less(first, first - size_)) starts.push_back(start);
    start += parcel.count;
  }
  order_.decided_by_one_word() && starts.size() > most_merged_runs ? sort() : merge_runs(starts);
}

void RecordBlock::merge_runs(const std::vector<std::size_t>& starts) {
  for (std::size_t width = 1; width < starts.size(); width *= 2) {
    for (std::size_t run = 0; run + width < starts.size(); run += 2 * width) {
      const std::size_t end = run + 2 * width < starts.size() ? starts[run + 2 * width] : size();
      merge_in_place(order_, {records_.data + starts[run] * size_, end - starts[run]},
                     starts[run + width] - starts[run]);
    }
    work::each(size(), work::branchless_comparison);
  }
}

bool RecordBlock::sort_by_shortcut(Group& group, const Shares& shares, bool all_sorted) {
  if (group.size() == 2 && shares.total() * size_ <= whole_trade_bytes) {
    if (!sorted_) sort();
    trade_whole_blocks(group, shares);
    return true;
  }
  return !all_sorted && group.size() <= bucket_ranks && shares.largest() * size_ >= bucket_bytes &&
         sort_by_buckets(group, order_, records_, shares);
}

void RecordBlock::trade_whole_blocks(Group& pair, const Shares& shares) {
  Scratch storage;
  const Records lower{storage.reserve<std::byte>(shares.total() * size_), shares.count(0)};
  const Records upper{lower.data + lower.count * size_, shares.count(1)};
  const bool is_lower = pair.rank() == 0;
  const int partner = 1 - pair.rank();
  const Records own = is_lower ? lower : upper;
  const Records other = is_lower ? upper : lower;
  std::copy_n(records_.data, size() * size_, own.data);
  std::span into(other.data, other.count * size_);
  pair.shift(partner, codec::Bytes(own.data, own.count * size_), partner, into);

  const std::size_t stay = order_.merge_cut(lower, upper, lower.count);
  const std::size_t cross = lower.count - stay;
  if (is_lower) {
    order_.merge({lower.data, stay}, {upper.data, cross}, records_.data);
  } else {
    order_.merge({lower.data + stay * size_, cross},
                 {upper.data + cross * size_, upper.count - cross}, records_.data);
  }
  work::each(size(), work::branchless_comparison);
}

}  // namespace granule::sorting
