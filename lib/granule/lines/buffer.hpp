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

  char* data() const { return static_cast<char*>(data_); }

 private:
  void grow(std::size_t size);

  void* data_ = nullptr;
  std::size_t mapped_ = 0;
};

}  // namespace granule::lines
