#include <fmt/format.h>

#include <algorithm>
#include <granule/core/codec/bytes.hpp>
#include <granule/core/error.hpp>
#include <granule/core/memory.hpp>

namespace granule::codec {
namespace {

constexpr std::uint64_t apart_bit = std::uint64_t{1} << 63;
// The sizes of all parts must fit in one envelope. Later arrays are copied.
constexpr std::size_t most_parts = 2048;

}  // namespace

std::size_t Writer::total_size() const {
  std::size_t total = size_;
  for (Bytes part : parts_) total += part.size();
  return total;
}

void Writer::rewind(Mark mark) {
  size_ = mark.body;
  parts_.resize(mark.parts);
}

void Writer::grow(std::size_t extra) {
  constexpr std::size_t slack = 256;
  std::size_t capacity = std::max(2 * capacity_, size_ + extra + slack);
  auto larger = allocate_bytes(capacity);
  std::copy_n(body_.get(), size_, larger.get());
  body_ = std::move(larger);
  capacity_ = capacity;
}

bool Writer::borrow(const void* data, std::size_t count, std::size_t size) {
  if (!borrow_ || parts_.size() == most_parts) return false;
  put(count | apart_bit);
  parts_.emplace_back(static_cast<const std::byte*>(data), size);
  return true;
}

Reader::Array Reader::open_part(std::uint64_t marked_count, std::size_t element_size) const {
  std::size_t size = parts_ != nullptr ? parts_->next_part_size() : 0;
  std::size_t count = size / element_size;
  if (size == 0 || size % element_size != 0 || marked_count != (count | apart_bit)) {
    throw_mismatch();
  }
  return {count, size, true};
}

void Reader::throw_mismatch() {
  throw Error("a message does not fit its type: does the type's load read what its save writes?");
}

void Reader::throw_wrong_length(std::size_t sent, std::size_t room) {
  throw Error(fmt::format("{} elements were sent, to be received into {}", sent, room));
}

}  // namespace granule::codec
