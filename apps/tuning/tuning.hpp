#pragma once

// What a program does to its own process for speed, and a library must not.

#include <granule/core/mpi.hpp>

namespace app {

/// Call it before MPI starts. Spares a job on one machine most of Open MPI's start.
void shorten_mpi_start();

/// Keeps freed memory for the next frame: fresh pages for each would cost a tenth of the time.
void recycle_frames();

/// Tells the kernel that this thread and its future ones need not interrupt others on waking.
void prefer_throughput();

/// Collective. Lets each rank, and the threads that it starts, run on the cores of all the job's
/// ranks on its machine. mpirun may bind each to one core, and the encoder needs more than its
/// share.
void pool_cores();

/// Collective. Whether any machine has more of the ranks than it has cores for them.
bool ranks_outnumber_cores(MPI_Comm comm);

}  // namespace app
