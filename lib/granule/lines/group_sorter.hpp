#pragma once

#include <granule/lines/buckets.hpp>
#include <granule/lines/budget.hpp>
#include <granule/lines/stage.hpp>

namespace granule::lines {

/// Sorts groups of consecutive buckets that each fit in a thread's memory, which it keeps from one
/// group to the next. A group takes one read from each run that is in a file.
class GroupSorter {
 public:
  GroupSorter(const Order& order, const Budget& budget);

  /// The end of the group that starts at bucket `first`: `first` itself if that one is too large.
  std::size_t end_of_group(const Buckets& buckets, std::size_t first) const;
  /// Passes the lines of the group from `first` to `last` - 1 to `sink`, sorted, and discards them.
  void sort(const Buckets& buckets, std::size_t first, std::size_t last, const Sink& sink,
            Stage& stage);

 private:
  struct Output {
    Buffer memory;
    char* end = nullptr;
  };

  void load(const Buckets& buckets, std::size_t first, std::size_t last, std::size_t threads);
  char* write_bucket(const Buckets& buckets, std::size_t bucket, BucketSorter& sorter,
                     char* out) const;

  const Order* order_;
  const Budget* budget_;
  std::size_t first_ = 0;
  Buffer loaded_;
  std::vector<const char*> places_;  ///< Of the group's first bucket in each run, in memory.
  std::vector<BucketSorter> sorters_;
  std::vector<Output> outputs_;
};

}  // namespace granule::lines
