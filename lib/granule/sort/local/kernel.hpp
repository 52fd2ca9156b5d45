// The two things that a way of sorting supplies: a split into buckets, and a sort of one bucket.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// The depth of records whose keys are equal throughout.
inline constexpr std::size_t settled = std::numeric_limits<std::size_t>::max();

/// Records that are yet to be sorted, and whose keys agree in their first `depth` words.
struct Task {
  Records records;
  std::size_t depth = 0;
};

/// Puts records in buckets that follow their order. Equal keys share a bucket.
class Classifier {
 public:
  static constexpr std::size_t max_batch = 512;

  virtual ~Classifier() = default;
  virtual std::size_t buckets() const = 0;
  virtual void classify(Records batch, BucketId* buckets) const = 0;

  /// In how many words the keys of a bucket are known to agree.
  virtual std::size_t depth(std::size_t bucket) const = 0;
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  /// The number of records that `finish` sorts at the least cost for each.
  virtual std::size_t bucket_size() const = 0;

  /// The most records that `finish` takes.
  virtual std::size_t finish_limit() const = 0;

  /// Fits about `buckets` even buckets to the bytes of some records. Frequent keys get their own.
  virtual std::unique_ptr<Classifier> fit(std::span<const std::byte> sample, std::size_t depth,
                                          std::size_t buckets) = 0;

  /// Sorts stably. Runs that only a deeper look at their keys can order go to `unfinished`.
  virtual void finish(Task task, std::vector<Task>& unfinished) = 0;
};

}  // namespace granule::sorting
