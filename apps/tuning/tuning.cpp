#include "tuning/tuning.hpp"

#include <malloc.h>
#include <sched.h>

#include <climits>
#include <cstdlib>

#include "common/command.hpp"

namespace app {
namespace {

struct ThisMachine {
  int ranks = 0;
  /// Those that any of the ranks may use.
  cpu_set_t cores{};
};

ThisMachine survey(MPI_Comm comm) {
  MPI_Comm neighbours = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
  ThisMachine machine{granule::size_of(neighbours)};
  ::sched_getaffinity(0, sizeof machine.cores, &machine.cores);
  MPI_Allreduce(MPI_IN_PLACE, &machine.cores, sizeof machine.cores, MPI_BYTE, MPI_BOR, neighbours);
  MPI_Comm_free(&neighbours);
  return machine;
}

}  // namespace

void shorten_mpi_start() {
  if (under_launcher()) return skip_network_probing();
  ::setenv("OMPI_MCA_pml", "ob1", 0);
  ::setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);  // alone, it needs no daemon
}

void recycle_frames() {
#ifdef M_MMAP_MAX
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
}

void prefer_throughput() {
  const sched_param no_priority{};
  if (::sched_getscheduler(0) == SCHED_OTHER) ::sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

void pool_cores() {
  ThisMachine machine = survey(MPI_COMM_WORLD);
  ::sched_setaffinity(0, sizeof machine.cores, &machine.cores);  // a refusal costs only speed
}

bool ranks_outnumber_cores(MPI_Comm comm) {
  ThisMachine machine = survey(comm);
  int crowded = static_cast<int>(machine.ranks > CPU_COUNT(&machine.cores));
  MPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_INT, MPI_LOR, comm);
  return crowded != 0;
}

}  // namespace app
