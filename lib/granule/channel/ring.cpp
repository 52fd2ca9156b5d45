#include <granule/channel/ring.hpp>

// Each part follows a cache line that holds its size. A size of 0 ends them.

namespace granule::channel {
namespace {

constexpr std::size_t line = 64;

std::size_t stride_of(std::size_t size) { return line + (size + line - 1) / line * line; }

}  // namespace

std::optional<std::size_t> RingSpace::claim(std::uint64_t parcel, std::size_t size) {
  std::size_t begin = 0;
  std::size_t limit = size_;
  if (!claims_.empty()) {
    std::size_t oldest = claims_.front().begin;
    bool has_wrapped = claims_.back().begin < oldest;
    if (has_wrapped || size > oldest) begin = claims_.back().end;
    if (has_wrapped) limit = oldest;
  }
  if (size > limit - begin) return std::nullopt;
  claims_.push_back({parcel, begin, begin + size});
  return begin;
}

void RingSpace::free_before(std::uint64_t parcel) {
  while (!claims_.empty() && claims_.front().parcel < parcel) claims_.pop_front();
}

std::size_t size_in_ring(std::span<const codec::Bytes> parts) {
  std::size_t total = stride_of(0);
  for (codec::Bytes part : parts) total += stride_of(part.size());
  return total;
}

void write_to_ring(std::byte* into, std::span<const codec::Bytes> parts) {
  auto write_size = [&](std::size_t size) { std::memcpy(into, &size, sizeof size); };
  for (codec::Bytes part : parts) {
    write_size(part.size());
    std::memcpy(into + line, part.data(), part.size());
    into += stride_of(part.size());
  }
  write_size(0);
}

std::size_t RingReader::next_part_size() const {
  std::size_t size = 0;
  std::memcpy(&size, next_, sizeof size);
  return size;
}

void RingReader::fetch_part(void* into) {
  std::size_t size = next_part_size();
  std::memcpy(into, next_ + line, size);
  next_ += stride_of(size);
}

}  // namespace granule::channel
