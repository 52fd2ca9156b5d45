// Prints how long the last item of a burst takes to arrive, when its writer goes on to compute. It
// needs two ranks on one machine, since they compare their clocks.

#include <algorithm>
#include <chrono>
#include <granule/stream.hpp>

namespace {

namespace stream = granule::stream;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int bursts = 101;

void time_bursts_of(int size) {
  auto source = [size](stream::Output<Clock::time_point>& out) {
    for (int burst = 0; burst < bursts; ++burst) {
      for (int item = 0; item < size; ++item) out.write(Clock::now());
      for (auto end = Clock::now() + 8ms; Clock::now() < end;) {
      }
    }
  };
  auto note_delay = [size, seen = 0](std::vector<double>& delays,
                                     Clock::time_point written) mutable {
    if (++seen % size == 0)
      delays.push_back(std::chrono::duration<double, std::milli>(Clock::now() - written).count());
  };
  auto delays = (stream::source(source) | stream::fold(std::vector<double>{}, note_delay))
                    .run(MPI_COMM_WORLD)
                    .value;
  std::ranges::sort(delays);
  if (granule::rank_in(MPI_COMM_WORLD) != 0) return;
  fmt::print(
      "last of {:4} items, before 8 ms of work: median {:.2f} ms, 9 in 10 within {:.2f} ms\n", size,
      delays[bursts / 2], delays[bursts * 9 / 10]);
}

}  // namespace

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  for (int size : {1, 3, 1000}) time_bursts_of(size);
}
