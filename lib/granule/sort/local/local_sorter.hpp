// Sorting one rank's records: partition until the buckets fit in cache, then finish each there.
#pragma once

#include <granule/sort/local/kernel.hpp>
#include <granule/sort/local/sampling.hpp>

namespace granule::sorting {

/// Every sort here is stable. A `spare` is memory, free to spoil, for as many records as are sorted.
class LocalSorter {
 public:
  /// Sampled records for each bucket.
  static constexpr std::size_t oversampling = 8;

  explicit LocalSorter(const RecordOrder& order, int seed = 0);

  Kernel& kernel() { return *kernel_; }

  /// Whether sorting so many records takes no spare.
  bool fits_in_cache(std::size_t count) const { return count <= finish_limit_; }

  /// How many buckets to make of so many records.
  std::size_t buckets_for(std::size_t count) const;

  /// Copies one record in each `stride`.
  std::vector<std::byte> sample(Records records, std::size_t stride);

  void sort(Task task, std::byte* spare);

  /// Joins `pieces` in `out`, and sorts them unless that would take a spare.
  void add_bucket(std::span<const Records> pieces, Task out);

  /// Sorts the buckets that `add_bucket` left.
  void sort_large_buckets(std::byte* spare);

 private:
  void split(Task task, std::byte* spare);

  const RecordOrder& order_;
  std::size_t size_;
  std::unique_ptr<Kernel> kernel_;
  std::size_t finish_limit_;
  SampleRandom random_;
  std::vector<Task> small_;
  std::vector<Task> large_;
};

}  // namespace granule::sorting
