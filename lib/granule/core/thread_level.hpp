#pragma once

#include <granule/core/platform.hpp>

namespace granule {

/// Whether a thread of Granule's may call MPI, whatever the caller's code does meanwhile.
inline bool threads_may_call_mpi() {
  if (platform::simulated()) return false;
  int level = MPI_THREAD_SINGLE;
  check_mpi(MPI_Query_thread(&level));
  return level == MPI_THREAD_MULTIPLE;
}

}  // namespace granule
