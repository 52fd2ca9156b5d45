// Sorting one rank's records: partition until the buckets fit in cache, then finish each there.
#pragma once

#include <granule/sort/local/kernel.hpp>
#include <granule/sort/local/sampling.hpp>

namespace granule::sorting {

class LocalSorter {
 public:
  /// Sampled records for each bucket.
  static constexpr std::size_t oversampling = 8;

  explicit LocalSorter(const RecordOrder& order, int seed = 0);

  Kernel& kernel() { return *kernel_; }

  /// How many buckets to make of so many records.
  std::size_t buckets_for(std::size_t count) const;

  /// Copies one record in each `stride`.
  std::vector<std::byte> sample(Records records, std::size_t stride);

  /// Sorts stably, in place.
  void sort(Task task);

 private:
  void split(Task task);

  const RecordOrder& order_;
  std::size_t size_;
  std::unique_ptr<Kernel> kernel_;
  std::size_t finish_limit_;
  SampleRandom random_;
  std::vector<Task> unfinished_;
};

}  // namespace granule::sorting
