// Uninitialized working memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>

namespace granule::sorting {

/// Small areas are kept for the thread's next sort, a few megabytes
/// in all, because faulting them in again would cost a small sort more than its sorting does.
class Scratch {
 public:
  static constexpr std::size_t alignment = 64;

  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { release(); }

  /// Room for `count` values. What it held is lost if it has to grow.
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > area_.size || !area_.data) grow(count * sizeof(T));
    return static_cast<T*>(area_.data.get());
  }

  const void* data() const { return area_.data.get(); }

  /// A copy of `bytes`, aligned for any record.
  std::byte* hold(std::span<const std::byte> bytes) {
    auto* copy = reserve<std::byte>(bytes.size());
    std::ranges::copy(bytes, copy);
    return copy;
  }

 private:
  struct Free {
    void operator()(void* data) const { std::free(data); }
  };
  struct Area {
    std::unique_ptr<void, Free> data;
    std::size_t size = 0;
  };
  struct Spares;

  static Spares& spares();
  void grow(std::size_t size);
  void release() noexcept;

  Area area_;
};

}  // namespace granule::sorting
