#pragma once

#include <cstddef>
#include <granule/core/mpi.hpp>

/// All that differs between a real machine and SimGrid: the clock, the wait, and the cost of work.
namespace granule::platform {

/// Whether this is the build for SimGrid, where only one thread may call MPI and polling is costly.
bool simulated();

/// Seconds on this rank's steady clock. Only differences mean anything.
double now();

/// Declares work that was just done. Simulated time advances by it; a real build ignores it.
void charge(double operations);

/// Switches `charge` off or on, for a simulation that counts its work in some other way.
void set_charging(bool on);

/// Lets time pass, real or simulated.
void sleep_for(double seconds);

/// One spell of waiting. It spins for 2 ms, yielding the core, and then naps for a small fraction
/// of the time that it has waited so far.
class Wait {
 public:
  /// MPI may need polls to move `bytes_in_flight`, so naps are put off while they seem to move.
  explicit Wait(std::size_t bytes_in_flight = 0) : bytes_in_flight_(bytes_in_flight) {}

  /// Call it each time that a poll has found nothing.
  void pause();

  /// Returns whether `request` has completed, after a pause if not. A simulation blocks instead,
  /// until `request` or `other` (which may be null) completes.
  bool test(MPI_Request& request, MPI_Status& status, MPI_Request* other);

  /// Waits for `request` and nothing else.
  void complete(MPI_Request& request) {
    for (MPI_Status status; !test(request, status, nullptr);) {
    }
  }

  /// Seconds waited. A simulated wait cannot wake to look at the clock, so it always gives 1 ms.
  double waited() const { return waited_; }

 private:
  std::size_t bytes_in_flight_;
  unsigned polls_ = 0;
  double start_ = 0;
  double waited_ = simulated() ? 1e-3 : 0;
  double last_pause_ = 0;
  double spin_until_ = 0;
  double extra_spin_ = 0;
};

}  // namespace granule::platform
