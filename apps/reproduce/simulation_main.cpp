// What smpirun runs on each simulated host.

#include <granule/model.hpp>

#include "reproduce/handoff.hpp"
#include "reproduce/trials.hpp"

int main(int argc, char** argv) {
  using namespace app::reproduce;
  granule::Environment mpi(argc, argv);
  bool is_host = mpi.rank() == 0;
  Sweep sweep = is_host ? handoff::load<Sweep>(handoff::sweep_file) : Sweep();
  std::tie(sweep.trials, sweep.on_testbed) =
      granule::broadcast(MPI_COMM_WORLD, std::pair(sweep.trials, sweep.on_testbed));
  try {
    auto results = run_sweep(sweep, [&](const Trial& /*trial*/) {
      if (!is_host) return;
      std::putchar(handoff::trial_mark);
      std::fflush(stdout);
    });
    if (is_host) handoff::save(handoff::results_file, results);
  } catch (const std::exception& error) {
    if (is_host) fmt::print(stderr, "{}\n", error.what());
  }
  return 0;
}
