// Usage: killed JOURNAL LOG collect|stream
//
// Squares 400 slow items. Each rank adds a line to LOG with its process and each item that it ends.

#include <unistd.h>

#include <fstream>
#include <granule/model.hpp>

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  std::ofstream log(argv[2], std::ios::app);
  auto square = [&](int item) {
    granule::platform::sleep_for(0.005);
    log << fmt::format("{} {}\n", ::getpid(), item) << std::flush;
    return std::to_string(item * item);
  };
  auto print = [](const std::string& result) { fmt::print("{}\n", result); };
  auto items = std::views::iota(0, 400);
  granule::MapOptions options{.journal = argv[1]};
  if (argv[3] == std::string_view("collect")) {
    std::ranges::for_each(granule::map(MPI_COMM_WORLD, items, square, options).result, print);
  } else {
    granule::map(MPI_COMM_WORLD, items, square, print, options);
  }
}
