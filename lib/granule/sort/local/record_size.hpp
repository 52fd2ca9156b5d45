// Moving records whose size is known only at run time.
#pragma once

#include <cstring>
#include <span>
#include <type_traits>

#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// Calls `body(size)`, with a constant for the common sizes, so that its copies are inlined.
template <std::size_t Size, std::size_t... Others>
void with_size_among(std::size_t size, const auto& body) {
  if (size == Size) {
    body(std::integral_constant<std::size_t, Size>{});
  } else if constexpr (sizeof...(Others) > 0) {
    with_size_among<Others...>(size, body);
  } else {
    body(size);
  }
}

void with_record_size(std::size_t size, const auto& body) {
  with_size_among<8, 4, 16, 1, 2, 12, 24, 32>(size, body);
}

/// Copies `pieces` one after another to `out`. A piece may overlap what is written up to its end.
inline void concatenate(std::span<const Records> pieces, std::size_t size, std::byte* out) {
  for (const Records& piece : pieces) {
    if (piece.count > 0 && piece.data != out) std::memmove(out, piece.data, piece.count * size);
    out += piece.count * size;
  }
}

}  // namespace granule::sorting
