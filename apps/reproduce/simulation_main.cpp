// What smpirun runs on each simulated host.

#include <granule/core.hpp>

#include "reproduce/handoff.hpp"
#include "reproduce/trials.hpp"

int main(int argc, char** argv) {
  using namespace app::reproduce;
  granule::Environment mpi(argc, argv);
  bool is_host = mpi.rank() == 0;
  auto sweep = handoff::load<Sweep>(handoff::sweep_file);
  if (!is_host) sweep.text = std::string();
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
