#include <granule/sort/sort_by_key.hpp>

#include <fmt/format.h>

namespace granule::sorting {

void check_lengths(std::size_t keys, std::initializer_list<std::size_t> arrays) {
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays.begin()[i] == keys) continue;
    throw Error(fmt::format("sort_by_key: array {} has {} elements, but there are {} keys", i + 1,
                            arrays.begin()[i], keys));
  }
}

}  // namespace granule::sorting
