#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace granule {

/// Asks for huge pages behind memory that is yet to be touched. Filling a large fresh array is
/// bound by page faults, and this makes it several times faster. Small ranges are left alone.
void advise_huge_pages(void* data, std::size_t bytes);

/// Maps the pages of a fresh array that is about to be filled, and is too small for huge pages. One
/// call for all of them is quicker than a fault for each.
void map_pages(void* data, std::size_t bytes);

/// Memory that is left as it lies, on huge pages.
std::unique_ptr<std::byte[]> allocate_bytes(std::size_t size);

/// `vector.reserve(count)`, on huge pages.
template <class T, class Allocator>
void reserve_large(std::vector<T, Allocator>& vector, std::size_t count) {
  if (count <= vector.capacity()) return;
  vector.reserve(count);
  if constexpr (!std::is_same_v<T, bool>) advise_huge_pages(vector.data(), count * sizeof(T));
}

/// `vector.resize(count)`, on huge pages, for a caller that will overwrite the new elements: where
/// they are mere bytes, they are left as they lie in memory.
template <class T, class Allocator>
void resize_uninitialized(std::vector<T, Allocator>& vector, std::size_t count) {
  [[maybe_unused]] bool is_fresh = count > vector.capacity();
  reserve_large(vector, count);
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && !defined(_GLIBCXX_SANITIZE_VECTOR)
  // The standard offers no way, and zeroing costs as much as receiving. Only a C cast reaches a
  // protected base.
  if constexpr (std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> &&
                !std::is_same_v<T, bool>) {
    auto& storage = ((std::_Vector_base<T, Allocator>&)vector)._M_impl;
    storage._M_finish = storage._M_start + count;
    if (is_fresh) map_pages(vector.data(), count * sizeof(T));
  } else
#endif
  {
    vector.resize(count);
  }
}

}  // namespace granule
