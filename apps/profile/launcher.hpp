#pragma once

// What Open MPI's mpirun, MPICH's mpiexec and Slurm's srun tell a rank before it starts MPI.

#include <string>

namespace app::profile {

bool job_has_one_rank();
bool job_is_on_one_machine();

/// A job such as `mpirun a : b` has several. Only Open MPI 4 tells where the later ones begin.
bool is_first_of_its_command_line();
bool is_first_on_its_machine();

/// Whether the tallies must travel by MPI. It is the same on every rank. A job of several command
/// lines never gathers, because some of them may lack `granule profile` and would never join in.
bool job_needs_gathering();

/// The same for all ranks of this job on this machine, and for no other job.
std::string job_identity();

}  // namespace app::profile
