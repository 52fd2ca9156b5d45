// One point of the weak-scaling curve, under SimGrid: scale ALGORITHM KEYS_PER_RANK.
#include <fmt/format.h>

#include <map>
#include <numeric>

#include <granule/sort.hpp>

#include "sort/inputs.hpp"

namespace {

using Keys = std::vector<std::uint64_t>;
using Less = granule::sorting::Ordering<std::uint64_t, std::less<>, std::identity>;

/// Granule's local kernel, so that all contenders are charged alike for it.
void sort_here(Keys& keys) {
  granule::sorting::with_block(std::span(keys), Less{}, [](auto& block) { block.sort(); });
}

/// The usual sample sort, on MPI's own collectives. It leaves the ranks with uneven counts.
void sort_by_the_book(Keys& keys) {
  constexpr int samples_each = 16;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  Keys samples(rank == 0 ? samples_each * ranks : 0);
  MPI_Gather(keys.data(), samples_each, MPI_UINT64_T, samples.data(), samples_each, MPI_UINT64_T, 0,
             MPI_COMM_WORLD);
  Keys splitters(ranks);
  sort_here(samples);
  for (int i = 1; i < ranks && rank == 0; ++i) splitters[i] = samples[i * samples_each];
  sort_here(keys);
  MPI_Bcast(splitters.data(), ranks, MPI_UINT64_T, 0, MPI_COMM_WORLD);

  std::vector<int> starts(ranks + 1, static_cast<int>(keys.size()));
  for (int i = 0; i < ranks; ++i) {
    starts[i] = static_cast<int>(std::ranges::lower_bound(keys, splitters[i]) - keys.begin());
  }
  std::vector<int> sent(ranks);
  for (int i = 0; i < ranks; ++i) sent[i] = starts[i + 1] - starts[i];
  std::vector<int> received(ranks);
  MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> places(ranks + 1);
  std::partial_sum(received.begin(), received.end(), places.begin() + 1);
  Keys arrived(places.back());
  // MPI_Alltoallv, but with every rank starting elsewhere, which SimGrid's own does not do.
  constexpr int window = 32;
  std::vector<MPI_Request> requests;
  for (int step = 0; step < ranks; ++step) {
    const int to = (rank + step) % ranks;
    const int from = (rank - step + ranks) % ranks;
    if (received[from] > 0) {
      MPI_Irecv(&arrived[places[from]], received[from], MPI_UINT64_T, from, 0, MPI_COMM_WORLD,
                &requests.emplace_back());
    }
    if (sent[to] > 0) {
      MPI_Isend(&keys[starts[to]], sent[to], MPI_UINT64_T, to, 0, MPI_COMM_WORLD,
                &requests.emplace_back());
    }
    if (step % window == window - 1 || step == ranks - 1) {
      MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
      requests.clear();
    }
  }
  keys = std::move(arrived);
  sort_here(keys);
}

/// The same, and then a shift that gives every rank its count back, as Granule's sort does.
void sort_by_the_book_and_shift(Keys& keys) {
  using granule::sorting::Shares;
  const int rank = granule::rank_in(MPI_COMM_WORLD);
  const int ranks = granule::size_of(MPI_COMM_WORLD);
  Keys shifted(keys.size());
  sort_by_the_book(keys);
  const std::uint64_t count = keys.size();
  Keys starts(ranks + 1);
  MPI_Gather(&count, 1, MPI_UINT64_T, &starts[1], 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  MPI_Bcast(starts.data(), ranks + 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);

  const auto plan = Shares(starts).plan_change(Shares::even(starts.back(), ranks), rank);
  std::vector<MPI_Request> requests;
  const auto start_all = [&](auto start, const auto& parcels, std::uint64_t* next) {
    for (const auto [other, size] : parcels) {
      start(std::exchange(next, next + size), static_cast<int>(size), MPI_UINT64_T, other, 0,
            MPI_COMM_WORLD, &requests.emplace_back());
    }
  };
  start_all(MPI_Irecv, plan.receives, shifted.data());
  start_all(MPI_Isend, plan.sends, keys.data());
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  keys = std::move(shifted);
}

/// Whether the keys rise across all ranks, and still have the sum that they had.
bool is_right(granule::Group& group, const Keys& keys, std::uint64_t sum_before) {
  const auto greater = [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); };
  const std::uint64_t below =
      group.exclusive_scan(keys.empty() ? 0 : keys.back(), std::uint64_t{0}, greater);
  const bool rises = std::ranges::is_sorted(keys) && (keys.empty() || below <= keys.front());
  const Keys faults{rises ? 0U : 1U, std::reduce(keys.begin(), keys.end()) - sum_before};
  return group.all_reduce(faults, std::plus{}) == Keys{0, 0};
}

}  // namespace

int main(int argc, char** argv) {
  const granule::Environment mpi(argc, argv);
  const std::map<std::string_view, void (*)(Keys&)> algorithms{
      {"sort", [](Keys& keys) { granule::sort(MPI_COMM_WORLD, keys, std::less{}); }},
      {"odd-even", [](Keys& keys) { granule::odd_even_sort(MPI_COMM_WORLD, keys, std::less{}); }},
      {"textbook", sort_by_the_book},
      {"shifted", sort_by_the_book_and_shift}};
  if (argc != 3 || !algorithms.contains(argv[1])) {
    if (mpi.rank() == 0) fmt::print(stderr, "usage: sort|odd-even|textbook|shifted KEYS\n");
    return 2;
  }
  inputs::Random random(mpi.rank());
  Keys keys = inputs::named("uniform").draw(random, 0, std::stoul(argv[2]), 0);
  const std::uint64_t sum = std::reduce(keys.begin(), keys.end());

  // The first call on a communicator duplicates it, which is no part of a sort.
  granule::collectively(MPI_COMM_WORLD, [](granule::Group& group) { group.barrier(); });
  const double start = granule::platform::now();
  algorithms.at(argv[1])(keys);
  const double own_time = granule::platform::now() - start;

  granule::collectively(MPI_COMM_WORLD, [&](granule::Group& group) {
    const double time =
        group.all_reduce(own_time, [](double a, double b) { return std::max(a, b); });
    if (!is_right(group, keys, sum)) throw granule::Error("the keys are not sorted");
    if (group.rank() == 0)
      fmt::print("{},{},{},{:.3f}\n", argv[1], group.size(), argv[2], time * 1e3);
  });
}
