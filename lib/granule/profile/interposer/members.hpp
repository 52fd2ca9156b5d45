#pragma once

#include <granule/profile/interposer/mpi.hpp>

namespace granule::profile {

/// The ranks of a communicator.
struct Members {
  int rank = 0;
  int size = 0;
  /// How many a call can address. On an intercommunicator those are the other group.
  int peers = 0;
  /// Which of those is the host, rank 0 of the world. MPI_UNDEFINED if none is.
  int host = MPI_UNDEFINED;
  bool is_inter = false;
};

/// Asks MPI only if this thread has not asked lately.
Members members_of(const Mpi& mpi, MPI_Comm comm);

/// The like of `Members::host`.
int host_in_window(const Mpi& mpi, MPI_Win window);

}  // namespace granule::profile
