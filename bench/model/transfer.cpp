// Distributing and gathering, with a kernel that does nothing.

#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/collectives/scatter.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "model/cases.hpp"

namespace {

using bench::expect;
using bench::Record;

constexpr auto unchanged = [](granule::Agent& /*agent*/, auto block) { return block; };

bool is_host() { return granule::rank_in(MPI_COMM_WORLD) == 0; }

void records(benchmark::State& state, int count, unsigned mean_values) {
  count -= count % granule::size_of(MPI_COMM_WORLD);
  const std::vector<Record> input = bench::make_records(is_host() ? count : 0, mean_values);
  std::vector<Record> result;
  auto prepare = [&] {
    result = std::vector<Record>();
    // glibc puts off most of the cost of freeing until the next large allocation.
    benchmark::DoNotOptimize(std::vector<char>(4096).data());
  };
  auto check = [&] { expect(result == input); };
  auto with_granule = [&] { result = granule::run(MPI_COMM_WORLD, input, unchanged).result; };
  auto with_boost = [&] {
    boost::mpi::communicator world;
    int each = count / world.size();
    std::vector<Record> block(each);
    boost::mpi::scatter(world, input, block.data(), each, 0);
    boost::mpi::gather(world, block.data(), each, result, 0);
  };
  bench::compare(
      state, {{"granule", with_granule, prepare, check}, {"boost", with_boost, prepare, check}});
}

void numbers(benchmark::State& state, int megabytes) {
  int ranks = granule::size_of(MPI_COMM_WORLD);
  int each = (megabytes << 17) / ranks;
  std::vector<double> input(is_host() ? each * ranks : 0);
  std::iota(input.begin(), input.end(), 0);

  std::vector<double> result;
  auto with_granule = [&] { result = granule::run(MPI_COMM_WORLD, input, unchanged).result; };
  auto check = [&] {
    expect(result == input);
    result = std::vector<double>();
  };

  std::vector<double> block(each);
  std::vector<double> gathered(input.size());
  std::vector<int> counts(ranks, each);
  std::vector<int> starts(ranks);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  auto with_mpi = [&] {
    MPI_Scatterv(input.data(), counts.data(), starts.data(), MPI_DOUBLE, block.data(), each,
                 MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Gatherv(block.data(), each, MPI_DOUBLE, gathered.data(), counts.data(), starts.data(),
                MPI_DOUBLE, 0, MPI_COMM_WORLD);
  };
  // The least work, with no MPI: each rank copies a block, and then the host copies all but one.
  std::vector<double> own(each);
  auto with_memcpy = [&] {
    std::ranges::copy(own, block.begin());
    benchmark::ClobberMemory();
    if (is_host()) std::copy_n(input.begin() + each, input.size() - each, gathered.begin() + each);
  };
  bench::compare(state, {{"granule", with_granule, {}, check},
                         {"memcpy", with_memcpy},
                         {"mpi", with_mpi, {}, [&] { expect(gathered == input); }}});
}

}  // namespace

void bench::add_transfer_cases() {
  for (auto [count, values] :
       {std::pair(1000, 8), {100'000, 8}, {1'000'000, 8}, {10'000, 500}, {100, 100'000}}) {
    add_case(fmt::format("records/{}/doubles:{}", count, values), count == 1000 ? 101 : 7,
             [=](benchmark::State& state) { records(state, count, values); });
  }
  for (int megabytes : {1, 4, 16, 64, 256, 1024}) {
    add_case(fmt::format("numbers/{}MB", megabytes), std::clamp(1024 / megabytes, 5, 201),
             [=](benchmark::State& state) { numbers(state, megabytes); });
  }
}
