#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <granule/profile/functions.hpp>
#include <type_traits>

namespace granule::profile {

/// Every parameter of MPI is an integer or a pointer, and so fills one register or one slot of the
/// stack. Passed on as such words, they also reach an MPI whose handles are of another size.
using Word = std::uintptr_t;
static_assert(sizeof(Word) == sizeof(MPI_Offset));

/// As many as the longest function takes. A shorter one ignores the rest.
using Words = std::array<Word, 13>;

/// The arguments of one call, by what the table says of them.
struct Arguments {
  const Function& function;
  Words& words;
  /// Whether this is the `_c` form of MPI 4, whose counts are `MPI_Count`.
  bool has_large_counts;

  bool has(Role role) const { return function.position(role) != absent; }

  template <class T>
  T at(Position position) const {
    if constexpr (std::is_pointer_v<T>) {
      return std::bit_cast<T>(words[position]);
    } else {
      return static_cast<T>(words[position]);
    }
  }

  template <class T>
  T get(Role role) const {
    return at<T>(function.position(role));
  }

  void set(Role role, void* pointer) const {
    words[function.position(role)] = std::bit_cast<Word>(pointer);
  }
};

}  // namespace granule::profile
