#include <array>
#include <granule/core/error.hpp>
#include <granule/core/mpi.hpp>
#include <granule/core/mpi_error.hpp>
#include <numeric>
#include <string>

namespace granule {

void throw_mpi_error(int code) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw MpiError("MPI failed: " + std::string(text.data(), length));
}

bool mpi_is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

void expect_usable(MPI_Comm comm) {
  if (!mpi_is_running()) {
    throw Error("MPI is not running: make a granule::Environment, or call MPI_Init, first");
  }
  if (comm == MPI_COMM_NULL) throw Error("the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  check_mpi(MPI_Comm_test_inter(comm, &is_inter));
  if (is_inter != 0) throw Error("Granule does not run on an intercommunicator");
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  check_mpi(MPI_Comm_rank(comm, &rank));
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  check_mpi(MPI_Comm_size(comm, &size));
  return size;
}

std::vector<int> ranks_in(MPI_Comm comm, MPI_Comm other) {
  std::vector<int> ranks(size_of(comm));
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> translated(ranks.size());
  MPI_Group from = MPI_GROUP_NULL;
  MPI_Group to = MPI_GROUP_NULL;
  check_mpi(MPI_Comm_group(comm, &from));
  check_mpi(MPI_Comm_group(other, &to));
  check_mpi(MPI_Group_translate_ranks(from, size_of(comm), ranks.data(), to, translated.data()));
  check_mpi(MPI_Group_free(&from));
  check_mpi(MPI_Group_free(&to));
  return translated;
}

int largest_tag() {
  int* bound = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&bound), &found));
  return found != 0 ? *bound : 32767;
}

}  // namespace granule
