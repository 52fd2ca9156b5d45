#pragma once

// What a user of C would write with MPI and qsort alone. Both are collective over the world.

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <granule/core/mpi.hpp>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace by_hand {

inline std::vector<int> starts_of(const std::vector<int>& counts) {
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  return starts;
}

/// A sample sort with one exchange and one qsort. Unlike Granule's, it leaves the counts uneven,
/// and the result in a new array.
template <class T>
std::vector<T> sample_sort(std::span<const T> own, int (*compare)(const void*, const void*)) {
  const int ranks = granule::size_of(MPI_COMM_WORLD);
  const std::size_t each = std::clamp<std::size_t>(own.size() / 64, 1, 1024);
  std::vector<T> sample(each * ranks);
  MPI_Allgather(own.data(), static_cast<int>(each * sizeof(T)), MPI_BYTE, sample.data(),
                static_cast<int>(each * sizeof(T)), MPI_BYTE, MPI_COMM_WORLD);
  std::qsort(sample.data(), sample.size(), sizeof(T), compare);

  std::vector<int> owners(own.size());
  std::vector<int> sent(ranks);
  for (std::size_t i = 0; i < own.size(); ++i) {
    for (int rank = 1; rank < ranks; ++rank)
      owners[i] += compare(&sample[rank * each], &own[i]) < 0;
    sent[owners[i]] += sizeof(T);
  }
  std::vector<T> parts(own.size());
  std::vector<int> next = starts_of(sent);
  for (std::size_t i = 0; i < own.size(); ++i) {
    parts[next[owners[i]] / sizeof(T)] = own[i];
    next[owners[i]] += sizeof(T);
  }

  std::vector<int> received(ranks);
  MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<T> sorted(std::reduce(received.begin(), received.end()) / sizeof(T));
  MPI_Alltoallv(parts.data(), sent.data(), starts_of(sent).data(), MPI_BYTE, sorted.data(),
                received.data(), starts_of(received).data(), MPI_BYTE, MPI_COMM_WORLD);
  std::qsort(sorted.data(), sorted.size(), sizeof(T), compare);
  return sorted;
}

/// Scatters rank 0's items evenly, and gathers what `function` makes of each. All know their count.
void transform(std::span<const double> items, double* results, auto function) {
  const int ranks = granule::size_of(MPI_COMM_WORLD);
  const int rank = granule::rank_in(MPI_COMM_WORLD);
  std::vector<int> counts(ranks);
  for (int to = 0; to < ranks; ++to) counts[to] = static_cast<int>((items.size() + to) / ranks);
  const std::vector<int> starts = starts_of(counts);
  const int count = counts[rank];
  // Rank 0 works on its own part where it is.
  const auto block = std::make_unique_for_overwrite<double[]>(rank == 0 ? 0 : count);
  MPI_Scatterv(items.data(), counts.data(), starts.data(), MPI_DOUBLE,
               rank == 0 ? MPI_IN_PLACE : block.get(), count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  std::ranges::transform(std::span(rank == 0 ? items.data() : block.get(), count),
                         rank == 0 ? results : block.get(), function);
  MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : block.get(), count, MPI_DOUBLE, results, counts.data(),
              starts.data(), MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

}  // namespace by_hand
