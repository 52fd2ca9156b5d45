#pragma once

#include <granule/core/thread_level.hpp>
#include <granule/stream.hpp>
#include <numeric>

#include "support/world.hpp"

namespace stream = granule::stream;

namespace test {

inline constexpr int endless = -1;

/// A source of 0, 1, 2 and so on, which starts again in each run.
inline auto count_to(int count) {
  return stream::source([count](stream::Output<int>& out) {
    for (int number = 0; number != count; ++number) out.write(number);
  });
}

struct Append {
  template <class T>
  void operator()(std::vector<T>& items, T item) const {
    items.push_back(std::move(item));
  }
};

template <class T = int>
auto collect() {
  return stream::fold(std::vector<T>{}, Append{});
}

inline std::vector<int> first_numbers(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

inline void pass_on(stream::Input<int>& in, stream::Output<int>& out) {
  while (auto number = in.read()) out.write(*number);
}

inline int same(int number) { return number; }

/// A map that takes its time.
inline auto dawdle(double seconds) {
  return [seconds](int number) {
    granule::platform::sleep_for(seconds);
    return number;
  };
}

inline bool has_threads() { return granule::threads_may_call_mpi(); }

/// Enough items to fill many batches, or many windows where each item travels alone.
inline int many() {
  if (granule::platform::simulated()) return 500;
  return has_threads() ? 200'000 : 4'000;
}

inline int sum_over_ranks(int value) {
  return granule::collectively(
      MPI_COMM_WORLD, [&](granule::Group& group) { return group.all_reduce(value, std::plus{}); });
}

}  // namespace test
