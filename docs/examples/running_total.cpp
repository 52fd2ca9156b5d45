// A pipeline: the running total of the digits in the primes below 200,000.
//
//   mpirun -n 4 running_total

#include <granule/stream.hpp>

namespace stream = granule::stream;

bool is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

void count_up(stream::Output<int>& out) {
  for (int number = 2; number < 200'000; ++number) out.write(number);
}

// A stage keeps state, and writes as many items as it likes.
void add_up(stream::Input<std::string>& in, stream::Output<std::string>& out) {
  std::size_t digits = 0;
  for (int primes = 1; auto prime = in.read(); ++primes) {
    digits += prime->size();
    if (primes % 5'000 == 0) out.write(fmt::format("{} digits up to {}", digits, *prime));
  }
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);

  auto pipeline = stream::source("count", count_up)     // on rank 0
                  | stream::filter("primes", is_prime)  // on every rank that has time
                  | stream::map("spell", [](int prime) { return std::to_string(prime); }) |
                  stream::stage("add up", add_up) |
                  stream::sink("print", [](const std::string& line) { fmt::print("{}\n", line); });

  auto report = pipeline.run(MPI_COMM_WORLD);
  if (mpi.rank() == mpi.size() - 1) fmt::print("\n{}\n", report);
}
