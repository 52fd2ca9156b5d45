// Moving records whose size is known only at run time.
#pragma once

#include <cstring>
#include <type_traits>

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

}  // namespace granule::sorting
