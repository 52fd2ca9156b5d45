#pragma once

#include <granule/lines/job.hpp>
#include <granule/lines/machine.hpp>

namespace granule::lines {

/// How one process divides its means. Sizes are in bytes.
///
/// `storage` and `tables` are in use throughout. The rest of the memory serves one step at a time:
/// the sample; or the splitters and each thread's chunk; or a group, what has been received, and
/// each thread's bucket.
struct Budget {
  /// For a process that shares its machine with `processes` - 1 others.
  Budget(const Job& job, const Machine& machine, std::size_t processes);

  /// How many finished buckets may wait to be output, for each thread.
  static constexpr std::size_t outputs_per_thread = 3;

  std::size_t threads;
  std::size_t open_inputs;  ///< The most input files to have open at once.
  std::size_t storage;      ///< Lines that stay in memory and need no temporary file.
  std::size_t tables;       ///< The places of the buckets in all the runs.
  std::size_t sample;       ///< The footprint of the sample.
  std::size_t chunk;        ///< The most that a thread partitions at once.
  std::size_t group;        ///< The most that is read back from temporary files at once.
  std::size_t received;     ///< The most that is taken from other ranks at once.
  std::size_t bucket;       ///< The largest footprint that a thread sorts at once.
  std::size_t block;        ///< What is read, written or sent at once when bytes only pass through.
};

}  // namespace granule::lines
