#include "paint/tuning.hpp"

#include <malloc.h>
#include <sched.h>

#include <climits>
#include <cstdlib>
#include <granule/core/mpi.hpp>

#include "common/command.hpp"

namespace app {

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
  cpu_set_t cores{};
  bool known = ::sched_getaffinity(0, sizeof cores, &cores) == 0;
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, machine);
  MPI_Comm_free(&machine);
  if (known) ::sched_setaffinity(0, sizeof cores, &cores);  // a refusal costs only speed
}

}  // namespace app
