#include <exception>
#include <granule/core/environment.hpp>
#include <granule/core/error.hpp>
#include <granule/core/office.hpp>
#include <granule/core/post/side_door.hpp>

namespace granule {

Environment::Environment(int* argc, char*** argv)
    : started_mpi_(!mpi_is_running()), exceptions_at_start_(std::uncaught_exceptions()) {
  if (!started_mpi_) return;
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0) throw Error("MPI has been finalized, and cannot start again");
  int provided = 0;
  check_mpi(MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &provided));
  post::open_side_door();
  // A rank that ends before its first Granule call can then tell those that wait for it.
  Office::door_of(MPI_COMM_WORLD);
}

Environment::~Environment() {
  bool unwinding = std::uncaught_exceptions() > exceptions_at_start_;
  if (started_mpi_ && !unwinding && mpi_is_running()) MPI_Finalize();
}

}  // namespace granule
