#pragma once

#include <granule/model.hpp>

#include "support/world.hpp"

namespace test {

/// 0, 1, 2 and so on.
inline std::vector<int> indices(int count) { return numbers(0, count); }

inline int sum_over_ranks(int value) {
  return granule::collectively(
      MPI_COMM_WORLD, [&](granule::Group& all) { return all.all_reduce(value, std::plus{}); });
}

/// What the host should have, and the other ranks not.
template <class T>
std::vector<T> on_host(const std::vector<T>& values) {
  return rank() == 0 ? values : std::vector<T>();
}

/// One type for many functions and callbacks, so that few maps are compiled.
using Function = std::function<int(int)>;
using Callback = std::function<void(std::uint64_t, int)>;

/// A range that can be read once, and has no size.
inline auto lazy(int count, Function make = std::identity{}) {
  return std::views::iota(0) | std::views::take_while(std::bind_front(std::greater{}, count)) |
         std::views::transform(std::move(make));
}

}  // namespace test
