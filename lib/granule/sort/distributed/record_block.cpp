#include <granule/sort/distributed/record_block.hpp>

#include <granule/sort/distributed/buckets.hpp>
#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/local_sorter.hpp>
#include <granule/sort/local/monotone.hpp>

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

void sort_records(const RecordOrder& order, Records records, Scratch& spare) {
  LocalSorter sorter(order);
  const std::size_t spare_count = sorter.fits_in_cache(records.count) ? 0 : records.count;
  sorter.sort({records}, spare.reserve<std::byte>(spare_count * order.record_size));
  work::sort(order, records.count);
}

bool RecordBlock::sort_if_easy() {
  sorted_ = sort_if_monotone(order_, records_);
  if (sorted_) work::each(size(), work::branchless_comparison);
  return sorted_;
}

void RecordBlock::sort() { sort_records(order_, records_, spare_); }

void RecordBlock::write_pivot(std::size_t index, codec::Writer& writer) const {
  writer.write(records_.data + index * size_, size_);
}

std::size_t RecordBlock::count_before(codec::Reader& pivot, std::size_t begin, std::size_t end,
                                      bool with_ties) {
  return order_.count_before({records_.data + begin * size_, end - begin},
                             pivot_.hold({pivot.take(size_), size_}), with_ties);
}

void RecordBlock::exchange_and_merge(Group& group, const Plan& plan) {
  const bool still = plan.moves_nothing(group.rank());
  auto* received = spare_.reserve<std::byte>(still ? 0 : size() * size_);
  transfer_records(group, plan, size_, records_.data, received, still);
  if (still) return;

  // Parcels that happen to follow each other in order are one run.
  std::vector<std::size_t> starts{0};
  std::size_t end = 0;
  for (const Parcel& parcel : plan.receives) {
    const std::byte* first = received + end * size_;
    if (end > 0 && order_.less(first, first - size_)) starts.push_back(end);
    end += parcel.count;
  }
  starts.push_back(end);
  merge_runs(received, std::move(starts));
}

void RecordBlock::merge_runs(std::byte* from, std::vector<std::size_t> starts) {
  const bool sort_again = order_.decided_by_one_word() && starts.size() - 1 > most_merged_runs;
  std::byte* to = records_.data;
  while (!sort_again && starts.size() > 2) {
    const auto run = [&](std::size_t i) {
      return Records{from + starts[i] * size_, starts[i + 1] - starts[i]};
    };
    if (starts.size() % 2 == 0) starts.push_back(size());
    const std::size_t pairs = starts.size() / 2;
    for (std::size_t i = 0; i < pairs; ++i) {
      order_.merge(run(2 * i), run(2 * i + 1), to + starts[2 * i] * size_);
    }
    for (std::size_t i = 0; i <= pairs; ++i) starts[i] = starts[2 * i];
    starts.resize(pairs + 1);
    std::swap(from, to);
    work::each(size(), work::branchless_comparison);
  }
  if (from != records_.data) std::memcpy(records_.data, from, size() * size_);
  work::each(size() * size_, work::byte_copied);
  if (sort_again) sort();
}

bool RecordBlock::sort_by_shortcut(Group& group, const Shares& shares, bool all_sorted) {
  if (group.size() == 2 && shares.total() * size_ <= whole_trade_bytes) {
    if (!sorted_) sort();
    trade_whole_blocks(group, shares);
    return true;
  }
  return !all_sorted && group.size() <= bucket_ranks && shares.largest() * size_ >= bucket_bytes &&
         sort_by_buckets(group, order_, records_, shares, spare_);
}

void RecordBlock::trade_whole_blocks(Group& pair, const Shares& shares) {
  const Records lower{spare_.reserve<std::byte>(shares.total() * size_), shares.count(0)};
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
    order_.merge({lower.data + stay * size_, cross}, {upper.data + cross * size_, upper.count - cross},
                 records_.data);
  }
  work::each(size(), work::branchless_comparison);
}

}  // namespace granule::sorting
