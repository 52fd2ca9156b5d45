#include <granule/sort/local/local_sorter.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include <granule/sort/local/partition.hpp>
#include <granule/sort/local/record_size.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t min_buckets = 8;
constexpr std::size_t max_buckets = 1024;

/// The bucket that takes all the records, if one does. On most inputs the first batch says no.
std::optional<BucketId> only_bucket(Records records, std::size_t size,
                                    const Classifier& classifier) {
  BucketId first = 0;
  classifier.classify({records.data, 1}, &first);
  BucketId buckets[Classifier::max_batch];
  for (std::size_t done = 0; done < records.count; done += Classifier::max_batch) {
    const std::size_t count = std::min(Classifier::max_batch, records.count - done);
    classifier.classify({records.data + done * size, count}, buckets);
    if (std::cmp_not_equal(std::count(buckets, buckets + count, first), count)) return std::nullopt;
  }
  return first;
}

}  // namespace

LocalSorter::LocalSorter(const RecordOrder& order, int seed)
    : order_(order),
      size_(order.record_size),
      kernel_(order.kernel()),
      finish_limit_(kernel_->finish_limit()),
      random_(sample_random(seed)) {}

std::size_t LocalSorter::buckets_for(std::size_t count) const {
  const std::size_t wanted = count / std::max(kernel_->bucket_size(), 8 * oversampling);
  return std::clamp(std::bit_ceil(wanted), min_buckets, max_buckets);
}

std::vector<std::byte> LocalSorter::sample(Records records, std::size_t stride) {
  std::vector<std::byte> bytes((records.count / stride + 1) * size_);
  std::size_t taken = 0;
  with_record_size(size_, [&](auto size) {
    for_each_sample(records.count, stride, random_, [&](std::size_t index) {
      std::memcpy(&bytes[taken++ * size], records.data + index * size, size);
    });
  });
  bytes.resize(taken * size_);
  return bytes;
}

void LocalSorter::sort(Task task) {
  for (unfinished_.push_back(task); !unfinished_.empty();) {
    task = unfinished_.back();
    unfinished_.pop_back();
    if (task.depth == settled || task.records.count < 2) continue;
    task.records.count <= finish_limit_ ? kernel_->finish(task, unfinished_) : split(task);
  }
}

void LocalSorter::split(Task task) {
  const Records records = task.records;
  const std::size_t buckets = buckets_for(records.count);
  const auto drawn =
      sample(records, std::max<std::size_t>(records.count / (oversampling * buckets), 1));
  const auto classifier = kernel_->fit(drawn, task.depth, buckets);

  if (const auto bucket = only_bucket(records, size_, *classifier)) {
    const std::size_t depth = classifier->depth(*bucket);
    if (depth == task.depth) throw_inconsistent_order();
    if (depth != settled)
      unfinished_.push_back({records, order_.skip_shared_words(records, depth)});
    return;
  }

  const std::vector<std::size_t> starts = partition(records, size_, *classifier);
  for (std::size_t bucket = 0; bucket < classifier->buckets(); ++bucket) {
    const Records part{records.data + starts[bucket] * size_, starts[bucket + 1] - starts[bucket]};
    unfinished_.push_back({part, classifier->depth(bucket)});
  }
}

}  // namespace granule::sorting
