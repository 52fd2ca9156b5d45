// Runs the cases on every rank. A failure on any rank fails the program.

#include <fmt/format.h>

#include <cstdlib>
#include <granule/core/environment.hpp>
#include <granule/core/platform.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"

int main(int argc, char** argv) {
  // Callers who start MPI themselves may ask for less than an Environment does.
  const char* level = std::getenv("GRANULE_TEST_THREAD_LEVEL");
  int provided = 0;
  if (level != nullptr) MPI_Init_thread(&argc, &argv, std::stoi(level), &provided);
  granule::Environment mpi(argc, argv);
  // After a failed REQUIRE the other ranks would wait for this one, so the first failure ends all.
  // Catch2 3 would otherwise shuffle the cases, each rank in its own way.
  std::vector<std::string> extra{"--abort", "--order", "decl", "--name",
                                 fmt::format("rank {}", mpi.rank())};
  std::vector<char*> arguments(argv, argv + argc);
  for (std::string& argument : extra) arguments.push_back(argument.data());
  if (!test::run_cases(static_cast<int>(arguments.size()), arguments.data())) {
    std::fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  MPI_Request all_passed = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &all_passed);
  granule::platform::Wait().complete(all_passed);
  if (mpi.rank() == 0) fmt::print("Every rank passed\n");
  if (level != nullptr) MPI_Finalize();
  return 0;
}
