#pragma once

#include <cstddef>
#include <granule/lines/bytes.hpp>
#include <utility>

namespace granule::lines {

/// Uninitialized memory with `padding` after it. It comes straight from the system, in huge pages
/// where it can, and goes straight back, so that a limit on buffers is a limit on the process.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(mapped_, other.mapped_);
    return *this;
  }
  ~Buffer();

  /// Makes room for `count` values and returns it. The contents are kept, but may move.
  template <class T = char>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) + padding > mapped_) grow(count * sizeof(T));
    return static_cast<T*>(data_);
  }

  /// Keeps to small pages, for a large buffer that is filled once. A virtual machine often has to
  /// fetch a free huge page back from its host, which can take longer than sorting what it holds.
  void avoid_huge_pages() const;
  /// Maps the pages of a part that is about to be filled, in one step and not a fault for each.
  void prepare(std::size_t offset, std::size_t size) const;

  char* data() const { return static_cast<char*>(data_); }

 private:
  void grow(std::size_t size);

  void* data_ = nullptr;
  std::size_t mapped_ = 0;
};

/// Gives the whole pages in a part of a buffer's `memory` back to the system. They read as zeros.
void discard_pages(const char* memory, std::size_t offset, std::size_t size);

}  // namespace granule::lines
