// Usage: bench_stream_pace SOURCE_MS MAP_MS SINK_MS ITEMS [BYTES [BUFFERS]]
//
// Runs three stages that sleep, and prints the rate at which the sink gets the second half of the
// items, as a fraction of the best that the ranks allow.

#include <algorithm>
#include <granule/stream.hpp>
#include <string>

#include "sleeper.hpp"

namespace {

namespace stream = granule::stream;
using bench::Sleeper;
using granule::platform::now;

}  // namespace

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  if (argc < 5) {
    fmt::print(stderr, "usage: {} SOURCE_MS MAP_MS SINK_MS ITEMS [BYTES [BUFFERS]]\n", argv[0]);
    return 2;
  }
  std::array work{std::stod(argv[1]) / 1e3, std::stod(argv[2]) / 1e3, std::stod(argv[3]) / 1e3};
  int items = std::stoi(argv[4]);
  std::size_t bytes = argc > 5 ? std::stoul(argv[5]) : 1000;
  int buffers = argc > 6 ? std::stoi(argv[6]) : 0;

  using Item = std::vector<char>;
  auto source = [&, sleeper = Sleeper()](stream::Output<Item>& out) mutable {
    for (int left = items; left > 0; --left) {
      sleeper.nap(work[0]);
      out.write(Item(bytes));
    }
  };
  auto make_map = [&] {
    return [&, sleeper = Sleeper()](Item item) mutable {
      sleeper.nap(work[1]);
      return item;
    };
  };
  auto note_time = [&, sleeper = Sleeper()](std::vector<double>& times, const Item&) mutable {
    sleeper.nap(work[2]);
    times.push_back(now());
  };
  auto [times, report] = (stream::source(source) | stream::map(granule::per_rank(make_map)) |
                          stream::fold(std::vector<double>{}, note_time))
                             .run(MPI_COMM_WORLD, {.channel = {.buffers = buffers}});
  if (mpi.rank() != 0) return 0;

  double ideal = std::max({work[0], work[2], (work[0] + work[1] + work[2]) / mpi.size()});
  int half = items / 2;
  double steady = (times.back() - times.at(half - 1)) / (items - half);
  std::string shares;
  for (const granule::StageShare& share : report.stages[1].shares) {
    shares += fmt::format(" {}:{}", share.rank, share.items);
  }
  fmt::print("steady {:.3f}  whole run {:.3f}  first item {:.2f} s  map's items by rank{}\n",
             ideal / steady, ideal * items / report.all_time, report.first_item_time, shares);
}
