#pragma once

#include <granule/lines/group_sorter.hpp>
#include <granule/lines/splitters.hpp>

namespace granule::lines {

/// Sorts lines on the threads of one process, within its budget, and with no MPI. It partitions the
/// lines into buckets, in memory or in temporary files, and then sorts each bucket in the cache. A
/// bucket that turns out too large is partitioned again. Nothing is merged.
class Engine {
 public:
  /// For a process that shares its machine with `processes` - 1 others. `job` must outlive it.
  explicit Engine(const Job& job, std::size_t processes = 1);

  const Order& order() const { return order_; }
  const Budget& budget() const { return budget_; }
  std::unique_ptr<Spool> new_spool() { return std::make_unique<Spool>(storage_); }
  Stage begin_stage(std::string_view name, std::uint64_t total) const {
    return {job_->progress, name, total};
  }

  /// How many splitters suit `total` text, of which this process partitions `own_bytes`.
  std::size_t splitter_count(Tally total, std::uint64_t own_bytes) const;
  /// How many lines to sample for so many splitters.
  static std::size_t sample_size(std::size_t splitters) { return 16 * (splitters + 1); }
  /// Splitters for `text` alone.
  Splitters splitters_for(const Text& text) const;

  /// Divides `text`, which ends with a delimiter, into buckets. What lies in a spool may be
  /// rearranged there, so that spool must outlive the result.
  Buckets partition(const Text& text, const Splitters& splitters, Stage& stage);
  /// Passes the lines of `buckets` to `sink`, sorted. That uses them up.
  void sort(const Buckets& buckets, const Sink& sink, Stage& stage);
  /// The same, as a stage of its own.
  void sort(const Buckets& buckets, const Sink& sink);

 private:
  std::size_t chunk_size(std::uint64_t bytes) const;
  Buckets partition_chunks(const Text& text, std::size_t size, const Splitters& splitters,
                           Stage& stage);

  const Job* job_;
  Order order_;
  Budget budget_;
  Storage storage_;
  std::optional<GroupSorter> sorter_;  ///< Absent while partitioning needs its memory.
};

}  // namespace granule::lines
