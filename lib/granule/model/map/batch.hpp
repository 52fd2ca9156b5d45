#pragma once

#include <granule/core/codec/bytes.hpp>
#include <granule/model/map/expected.hpp>
#include <limits>
#include <memory>

namespace granule::mapping {

/// What a batch says about itself, in a letter and in a journal.
struct Docket {
  enum class Kind : std::uint32_t { items, results, failure };

  std::uint64_t first = 0;
  std::uint64_t count = 0;
  /// Of the items that gave these results, if there is a journal.
  std::uint64_t fingerprint = 0;
  Kind kind = Kind::items;
  /// The rank that ran them.
  std::int32_t rank = 0;

  std::uint64_t end() const { return first + count; }
};

/// Consecutive items, or their results, or the message of one that threw. Copies share the bytes.
struct Batch : Docket {
  codec::Bytes bytes;
  std::shared_ptr<const void> owner;

  /// For a failure.
  ItemError error() const;
};

/// Makes batches, and uses their memory again once they are gone. Left to `malloc`, large ones make
/// the heap shrink and grow for each item, with a fault for every page.
class BatchMaker {
 public:
  BatchMaker();

  /// An empty writer, with room for `size` bytes.
  codec::Writer writer(std::size_t size);
  /// Any thread may drop the batch, even after this maker.
  Batch make(const Docket& docket, codec::Writer writer) const;

 private:
  struct Spares;
  std::shared_ptr<Spares> spares_;
};

/// Finds the items in a batch.
class Framing {
 public:
  /// See `Job::Shape`.
  explicit Framing(std::size_t item_size) : item_size_(item_size) {}

  /// Takes up to `count` items off the front, and stops once they have `enough_bytes`.
  Batch take_front(Batch& items, std::uint64_t count,
                   std::size_t enough_bytes = std::numeric_limits<std::size_t>::max()) const;
  Batch take_back(Batch& items, std::uint64_t count) const;

  /// Depends on each item and its index. Those of several batches add up, however they were cut.
  std::uint64_t fingerprint(const Batch& items) const;

 private:
  std::size_t size_of_first(codec::Bytes items) const;

  std::size_t item_size_;
};

}  // namespace granule::mapping
