#include <simgrid/actor.h>

#include <array>
#include <granule/core/platform.hpp>

namespace granule::platform {

namespace {

bool charging = true;

}  // namespace

bool simulated() { return true; }

double now() { return MPI_Wtime(); }

void charge(double operations) {
  if (charging && operations > 0) smpi_execute_flops(operations);
}

void set_charging(bool on) { charging = on; }

void sleep_for(double seconds) { sg_actor_sleep_for(seconds); }

void Wait::pause() { sleep_for(waited_); }

bool Wait::test(MPI_Request& request, MPI_Status& status, MPI_Request* other) {
  std::array requests{request, other != nullptr ? *other : MPI_REQUEST_NULL};
  int completed = 0;
  check_mpi(MPI_Waitany(other != nullptr ? 2 : 1, requests.data(), &completed, &status));
  request = requests[0];
  if (other != nullptr) *other = requests[1];
  return completed == 0;
}

}  // namespace granule::platform
