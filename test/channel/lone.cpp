// Usage: test_lone_ends new|used
//
// Rank 0 ends without making the other ends of its peers' channels. With `used`, it has had one.

#include <cstdio>
#include <granule/channel.hpp>

namespace {

using granule::Receiver;
using granule::Sender;

bool is_told(const std::function<void()>& wait) {
  try {
    wait();
  } catch (const granule::Error& error) {
    if (std::string_view(error.what()).starts_with("rank 0 has ended without making")) return true;
    std::puts(error.what());
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  if (std::string_view(argv[1]) == "used" && mpi.rank() < 2) {
    // An end that is merely late is waited for.
    if (mpi.rank() == 0) granule::platform::sleep_for(0.3);
    if (mpi.rank() == 0) Sender<int>(MPI_COMM_WORLD, 1).write(7);
    if (mpi.rank() == 1 && Receiver<int>(MPI_COMM_WORLD, 0).read() != 7) return 1;
  }
  if (mpi.rank() == 0) return 0;

  auto read = [] { Receiver<int>(MPI_COMM_WORLD, 0).read(); };
  auto write = [] {
    Sender<std::vector<int>> out(MPI_COMM_WORLD, 0);
    while (out.write(std::vector<int>(200'000))) {
    }
  };
  return is_told(mpi.rank() % 2 == 0 ? std::function<void()>(read) : write) ? 0 : 1;
}
