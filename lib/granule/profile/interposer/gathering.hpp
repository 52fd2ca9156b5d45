#pragma once

// What the ranks of a job on several machines do together. Both are collective over the world.

#include <granule/profile/interposer/recorder.hpp>

namespace granule::profile {

/// Whether all ranks call this within the ledger's `start_timeout`. If not, the world's collectives
/// are out of step, and the job must end.
///
/// Call it right after MPI_Init, which the ranks leave together. Later, a rank that will never
/// answer could not be told from one that still works.
bool all_ranks_are_measured(const Recorder& recorder);

/// Appends every rank's tally to rank 0's ledger. Call it once the program has no more collectives
/// to make, so that these cannot be taken for its own.
void gather_tallies(const Recorder& recorder, const char* ledger_path);

}  // namespace granule::profile
