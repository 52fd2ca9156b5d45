#pragma once

#include <atomic>
#include <granule/profile/interposer/biased_lock.hpp>
#include <granule/profile/interposer/mpi.hpp>
#include <granule/profile/interposer/operations.hpp>
#include <granule/profile/ledger.hpp>

namespace granule::profile {

/// All that the interposer knows, from MPI_Init to MPI_Finalize.
struct Recorder {
  Ledger& ledger;
  const Mpi mpi;
  /// Guards the ledger's tally and the operations.
  BiasedLock lock{Mpi::ask(mpi.query_thread) == MPI_THREAD_MULTIPLE};
  Operations operations;
};

/// Null while nothing is measured. It is never deleted, since threads may call MPI during an exit.
inline std::atomic<Recorder*> active_recorder;

}  // namespace granule::profile
