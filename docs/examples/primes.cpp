// Counts primes in two ways, to show how a report leads from the first to the second.

#include <granule/model.hpp>

bool is_prime(long n) {
  for (long divisor = 2; divisor * divisor <= n; ++divisor) {
    if (n % divisor == 0) return false;
  }
  return n >= 2;
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  std::vector<long> numbers(mpi.rank() == 0 ? 3'000'000 : 0);
  std::iota(numbers.begin(), numbers.end(), 0);

  auto [counts, in_blocks] =
      granule::run(MPI_COMM_WORLD, numbers, [](granule::Agent&, std::span<const long> block) {
        return std::ranges::count_if(block, is_prime);
      });

  auto [answers, on_demand] = granule::map(MPI_COMM_WORLD, numbers, is_prime);

  if (mpi.rank() != 0) return 0;
  fmt::print("{} primes, and again {}\n", std::reduce(counts.begin(), counts.end()),
             std::ranges::count(answers, true));
  fmt::print(stderr, "{}\n\n{}\n", in_blocks, on_demand);
}
