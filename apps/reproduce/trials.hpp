#pragma once

// Runs trials on MPI ranks, real or simulated. Every function here is collective.

#include "reproduce/trial.hpp"

namespace app::reproduce {

/// Runs each trial on the first ranks of the world, and calls `finished` after each.
std::vector<Result> run_sweep(const Sweep& sweep, const Finished& finished);

granule::Summary run_example(const Trial& trial, const Sweep& sweep, MPI_Comm comm);
Result run_video(const Trial& trial, MPI_Comm comm);

// The real program and the simulation each have their own of these.

/// Whether any machine has more of these ranks than cores.
bool ranks_outnumber_cores(MPI_Comm comm);
/// Runs a sort as the machines at hand would.
granule::Summary sort_here(std::vector<int> integers, Method method, const Sweep& sweep,
                           MPI_Comm comm);
granule::Summary sort_here(std::vector<std::string> sentences, Method method, const Sweep& sweep,
                           MPI_Comm comm);

}  // namespace app::reproduce
