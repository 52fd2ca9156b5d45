#pragma once

#include <granule/core.hpp>

#include "support/catch.hpp"

namespace test {

inline int rank() { return granule::rank_in(MPI_COMM_WORLD); }
inline int ranks() { return granule::size_of(MPI_COMM_WORLD); }

/// Numbers that differ with `seed`. By default there are too many for one envelope.
inline std::vector<int> numbers(int seed, int count = 40'000) {
  std::vector<int> values(count);
  for (int index = 0; index < count; ++index) values[index] = seed % 2000 * 1'000'003 + index;
  return values;
}

}  // namespace test
