#pragma once

// What Open MPI's mpirun, MPICH's mpiexec and Slurm's srun tell a rank before it starts MPI.

#include <string>

namespace app::profile {

bool job_has_one_rank();

/// Whether the tallies must travel by MPI. It is the same on every rank. A job of several command
/// lines never gathers, because some of them may lack `granule profile` and would never join in.
bool job_needs_gathering();

/// The same for all ranks of this job on this machine, and for no other job.
std::string job_identity();

}  // namespace app::profile
