#pragma once

// Carries an item's large arrays through shared memory. Two cores copying, one in and one out, are
// twice as fast as the one copy that MPI has the kernel make.

#include <deque>
#include <granule/core/codec/bytes.hpp>
#include <optional>

namespace granule::channel {

/// Hands out the room in a ring, for parcels that are read in order. It returns to the start as
/// soon as it can, so that few pages are touched and those stay in the cache.
class RingSpace {
 public:
  explicit RingSpace(std::size_t size = 0) : size_(size) {}

  std::size_t size() const { return size_; }
  /// The offset of `size` bytes for the parcel with that number, if there is room.
  std::optional<std::size_t> claim(std::uint64_t parcel, std::size_t size);
  /// Frees the room of all parcels with lower numbers.
  void free_before(std::uint64_t parcel);

 private:
  struct Claim {
    std::uint64_t parcel;
    std::size_t begin;
    std::size_t end;
  };

  std::size_t size_;
  std::deque<Claim> claims_;
};

/// The bytes that `write_to_ring` needs.
std::size_t size_in_ring(std::span<const codec::Bytes> parts);
void write_to_ring(std::byte* into, std::span<const codec::Bytes> parts);

/// Reads what `write_to_ring` wrote.
class RingReader final : public codec::PartSource {
 public:
  explicit RingReader(const std::byte* start) : next_(start) {}

  std::size_t next_part_size() const override;
  void fetch_part(void* into) override;

 private:
  const std::byte* next_;
};

}  // namespace granule::channel
