#pragma once

// MPI without its removed C++ bindings.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#endif
#include <mpi.h>

#include <vector>

namespace granule {

[[noreturn]] void throw_mpi_error(int code);

/// Throws `Error` unless an MPI call returned success.
inline void check_mpi(int code) {
  if (code != MPI_SUCCESS) throw_mpi_error(code);
}

/// Whether MPI has been initialized and not yet finalized.
bool mpi_is_running();

/// Throws `Error` unless MPI is running and `comm` is an intracommunicator. Not collective.
void expect_usable(MPI_Comm comm);

// None of these is collective.

/// This process's rank in `comm`, and how many ranks that has.
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);
/// For each rank of `comm`, its rank in `other`, or `MPI_UNDEFINED`.
std::vector<int> ranks_in(MPI_Comm comm, MPI_Comm other);
/// The largest tag that MPI allows.
int largest_tag();

}  // namespace granule
