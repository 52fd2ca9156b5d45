// Spreads an input that every rank knows over the ranks, and checks what a sort makes of it.
#pragma once

#include <numeric>

#include <granule/sort.hpp>

#include "samples.hpp"
#include "support/world.hpp"

namespace spread {

using samples::Random;
using test::rank;
using test::ranks;
using Counts = std::vector<std::size_t>;

inline Counts evenly(std::size_t total) {
  Counts counts(ranks(), total / ranks());
  for (std::size_t i = 0; i < total % ranks(); ++i) ++counts[i];
  return counts;
}

/// Uneven counts, of which about a third are zero.
inline Counts unevenly(std::size_t total, Random& random) {
  Counts counts(ranks());
  std::size_t left = total;
  for (std::size_t& count : counts) {
    count = random() % 3 == 0 ? 0 : std::min(left, random() % (3 * total / ranks() + 1));
    left -= count;
  }
  counts[random() % ranks()] += left;
  return counts;
}

inline std::vector<Counts> layouts(std::size_t total, Random& random) {
  Counts on_one(ranks());
  on_one[random() % ranks()] = total;
  return {evenly(total), unevenly(total, random), on_one};
}

template <class T>
std::vector<T> own_part(const std::vector<T>& all, const Counts& counts) {
  const T* first = all.data() + std::reduce(counts.begin(), counts.begin() + rank());
  return {first, first + counts[rank()]};
}

template <class T>
std::vector<T> stably_sorted(std::vector<T> all, auto less) {
  std::stable_sort(all.begin(), all.end(), less);
  return all;
}

/// Checks that `sort(part)` leaves this rank with its part of `expected`.
template <class T>
void check_sort(const std::vector<T>& all, const std::vector<T>& expected, const Counts& counts,
                const auto& sort) {
  std::vector<T> part = own_part(all, counts);
  sort(part);
  INFO(all.size() << " elements, " << part.size() << " of them here");
  CHECK(samples::identical(part, own_part(expected, counts)));
}

/// Sample sort, by a given strategy.
template <class T, class Compare, class Project = std::identity>
void sort_in_levels(std::vector<T>& part, granule::sorting::Strategy strategy, Compare compare,
                    Project project = {}) {
  using namespace granule::sorting;
  granule::collectively(MPI_COMM_WORLD, [&](granule::Group& group) {
    with_block(std::span(part), Ordering<T, Compare, Project>{compare, project},
               [&](Block& block) { sample_sort(group, block, strategy); });
  });
}

}  // namespace spread
