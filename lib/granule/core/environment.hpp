#pragma once

#include <granule/core/mpi.hpp>

namespace granule {

/// Starts MPI, asking for `MPI_THREAD_MULTIPLE`, and ends it. If MPI is running already, does
/// neither. A program that calls `MPI_Init` itself needs none.
class Environment {
 public:
  /// Collective over `MPI_COMM_WORLD`, with or without the arguments of `main`.
  Environment() : Environment(nullptr, nullptr) {}
  Environment(int& argc, char**& argv) : Environment(&argc, &argv) {}
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  /// Collective. An exception that passes through skips `MPI_Finalize`, which would wait for ranks
  /// that may be waiting for this one; the launcher then ends the job when this process exits.
  ~Environment();

  /// This process's rank in `MPI_COMM_WORLD`.
  int rank() const { return rank_in(MPI_COMM_WORLD); }
  /// The number of ranks in `MPI_COMM_WORLD`.
  int size() const { return size_of(MPI_COMM_WORLD); }

 private:
  Environment(int* argc, char*** argv);

  bool started_mpi_;
  int exceptions_at_start_;
};

}  // namespace granule
