#pragma once

// A map with its types erased, so that the engine is compiled once. Items and results are bytes to
// it. Each call covers many of them, which makes its cost vanish.

#include <atomic>
#include <granule/core/codec/bytes.hpp>
#include <granule/core/mpi.hpp>
#include <granule/measure/report.hpp>
#include <granule/model/map/expected.hpp>
#include <granule/model/map/options.hpp>

namespace granule::mapping {

/// Items or results are sent once they fill this many bytes, which fit in one envelope.
inline constexpr std::size_t full_batch = 56 << 10;

/// Counts off the items of a batch. Each is claimed before it runs, so that another thread can take
/// away all that come after a long one.
struct Claims {
  bool claim_next() { return done < pause_at && left.fetch_sub(1, std::memory_order_relaxed) > 0; }
  void finish(const codec::Writer& results) {
    ++done;
    result_bytes = results.body().size();
  }

  std::atomic<std::int64_t> left = 0;
  std::uint64_t pause_at = 0;
  std::uint64_t done = 0;
  std::size_t result_bytes = 0;
};

class Job {
 public:
  struct Shape {
    /// Equal on all ranks, and in a journal.
    std::uint64_t item_type;
    std::uint64_t result_type;
    /// The bytes of every item, or 0 if each follows its length, a `std::uint64_t`.
    std::size_t item_size;
    /// Whether the items lie in memory, so that any thread may read them when they are wanted.
    bool is_stored;
    /// Whether the items may be read twice.
    bool can_restart;
    /// Whether the results are kept, so that there is no memory to save by holding them back.
    bool collects;
  };

  explicit Job(const Shape& job_shape) : shape(job_shape) {}

  // On the host.

  /// Goes to the first item. Returns how many there are, if that is known.
  virtual std::optional<std::uint64_t> start() = 0;
  /// Appends up to `most` items, and stops at a `full_batch`. Returns how many: 0 at the end.
  virtual std::uint64_t read(codec::Writer& items, std::uint64_t most) = 0;
  virtual void deliver(std::uint64_t first, std::uint64_t count, codec::Reader& results) = 0;
  virtual void deliver(const ItemError& error) = 0;

  // On each rank that gets an item.

  /// Called once, before the first.
  virtual void prepare() = 0;
  /// Appends a result for each item that it can claim.
  virtual void apply(codec::Reader& items, codec::Writer& results, Claims& claims) = 0;

  const Shape shape;

 protected:
  ~Job() = default;
};

/// Collective. Runs the job under the error rule.
Report run(MPI_Comm comm, Job& job, const Options& options);

}  // namespace granule::mapping
