#include <granule/sort/distributed/buckets.hpp>

#include <algorithm>
#include <numeric>

#include <granule/sort/distributed/collectives.hpp>
#include <granule/sort/distributed/exchange.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/distributed/selection.hpp>
#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/local_sorter.hpp>
#include <granule/sort/local/partition.hpp>

namespace granule::sorting {
namespace {

/// A bucket that straddles two ranks is sorted twice, so few should.
constexpr std::size_t buckets_per_rank = 16;

class BucketSort {
 public:
  BucketSort(Group& group, const RecordOrder& order, Records records, const Shares& shares)
      : group_(group),
        order_(order),
        size_(order.record_size),
        records_(records),
        shares_(shares),
        sorter_(order, group.rank()) {}

  bool fit_classifier() {
    const std::size_t buckets =
        std::max(sorter_.buckets_for(shares_.total()), buckets_per_rank * group_.size());
    // Every rank holds the whole sample, which must be small beside a block.
    const std::size_t sample_size = LocalSorter::oversampling * buckets;
    if (sample_size > shares_.largest() / 4) return false;
    const std::size_t stride = shares_.total() / sample_size;
    const std::vector<std::byte> sample = pool(group_, sorter_.sample(records_, stride));
    classifier_ = sorter_.kernel().fit(sample, 0, buckets);
    work::sort(order_, sample.size() / size_);

    // Only a frequent first word makes a bucket large, and a sample then finds few buckets.
    bool deeper = false;
    for (std::size_t bucket = 0; bucket < classifier_->buckets(); ++bucket) {
      deeper |= classifier_->depth(bucket) == 1;
    }
    return !deeper || classifier_->buckets() > buckets * 3 / 4;
  }

  void run() {
    starts_ = partition(records_, size_, *classifier_);
    work::each(records_.count, work::radix_level);
    global_starts_ = group_.all_reduce(starts_, std::plus{});
    const std::vector<Place> cuts = cut_between_ranks();
    const std::vector<Task> buckets = exchange(cuts, group_.all_to_all(piece_sizes(cuts)));
    for (const Task& bucket : buckets) {
      sorter_.sort(bucket);
      work::sort(order_, bucket.records.count);
    }
  }

 private:
  /// The last bucket that starts at or before a position.
  std::size_t bucket_at(std::uint64_t position) const {
    return std::upper_bound(global_starts_.begin(), global_starts_.end() - 1, position) -
           global_starts_.begin() - 1;
  }

  /// Only the buckets that straddle two ranks have to be sorted to find the cuts.
  std::vector<Place> cut_between_ranks() {
    std::vector<Search> searches;
    std::size_t next_unsorted = 0;
    for (int rank = 1; rank < group_.size(); ++rank) {
      const std::size_t bucket = bucket_at(shares_.start(rank));
      searches.push_back({shares_.start(rank),
                          {global_starts_[bucket], starts_[bucket]},
                          {global_starts_[bucket + 1], starts_[bucket + 1]}});
      if (searches.back().done() || bucket < next_unsorted) continue;
      const Records straddler{records_.data + starts_[bucket] * size_,
                              starts_[bucket + 1] - starts_[bucket]};
      sorter_.sort({straddler, classifier_->depth(bucket)});
      work::sort(order_, straddler.count);
      next_unsorted = bucket + 1;
    }
    RecordBlock partitioned(order_, records_);
    return find_cuts(group_, partitioned, std::move(searches), {shares_.total(), records_.count});
  }

  /// For each rank, how many records it gets from here for each of its buckets.
  std::vector<std::vector<std::size_t>> piece_sizes(const std::vector<Place>& cuts) const {
    std::vector<std::vector<std::size_t>> sizes(group_.size());
    for (int rank = 0; rank < group_.size(); ++rank) {
      const auto clip = [&](std::size_t at) {
        return std::clamp(at, cuts[rank].local, cuts[rank + 1].local);
      };
      const std::size_t last = bucket_at(shares_.start(rank + 1));
      for (std::size_t bucket = bucket_at(shares_.start(rank)); bucket <= last; ++bucket) {
        sizes[rank].push_back(clip(starts_[bucket + 1]) - clip(starts_[bucket]));
      }
    }
    return sizes;
  }

  /// Gathers the pieces of each of this rank's buckets, in the order of their senders.
  std::vector<Task> exchange(const std::vector<Place>& cuts,
                             const std::vector<std::vector<std::size_t>>& pieces) {
    Plan plan{.largest_kept_count = shares_.largest()};
    for (int rank = 0; rank < group_.size(); ++rank) {
      const std::size_t count = std::reduce(pieces[rank].begin(), pieces[rank].end());
      if (count > 0) plan.receives.push_back({rank, count});
      if (cuts[rank + 1].local > cuts[rank].local)
        plan.sends.push_back({rank, cuts[rank + 1].local - cuts[rank].local});
    }
    const std::size_t first = bucket_at(shares_.start(group_.rank()));
    std::vector<std::vector<Stretch>> targets(plan.receives.size());
    std::vector<Task> buckets;
    for (std::size_t bucket = 0, end = 0; bucket < pieces.front().size(); ++bucket) {
      const std::size_t start = end;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        const std::size_t count = pieces[plan.receives[i].rank][bucket];
        if (count > 0) targets[i].push_back({end, count});
        end += count;
      }
      buckets.push_back(
          {{records_.data + start * size_, end - start}, classifier_->depth(first + bucket)});
    }
    exchange_in_place(group_, plan, records_, size_, std::move(targets));
    return buckets;
  }

  Group& group_;
  const RecordOrder& order_;
  std::size_t size_;
  Records records_;
  const Shares& shares_;
  LocalSorter sorter_;
  std::unique_ptr<Classifier> classifier_;
  std::vector<std::size_t> starts_;  // Of each bucket.
  std::vector<std::size_t> global_starts_;
};

}  // namespace

bool sort_by_buckets(Group& group, const RecordOrder& order, Records records,
                     const Shares& shares) {
  BucketSort sort(group, order, records, shares);
  if (!sort.fit_classifier()) return false;
  sort.run();
  return true;
}

}  // namespace granule::sorting
