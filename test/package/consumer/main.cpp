// Uses each part of granule::granule, as a separate project would.

#include <granule/model.hpp>
#include <granule/sort.hpp>
#include <granule/stream.hpp>

namespace stream = granule::stream;

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  auto [sorted, report] = granule::run(MPI_COMM_WORLD, std::vector{3, 1, 2}, granule::SampleSort{});

  auto numbers = [&, next = sorted.begin()]() mutable {
    return next != sorted.end() ? std::optional(*next++) : std::nullopt;
  };
  auto pipeline =
      stream::source(numbers) | stream::sink([](int number) { fmt::print("{}", number); });
  pipeline.run(MPI_COMM_WORLD);
  return granule::to_json(report).empty() ? 1 : 0;
}
