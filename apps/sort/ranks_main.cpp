// granule-sort, which `granule sort` becomes under a launcher. Alone, it need not load MPI.
#include <fmt/format.h>

#include <granule/core/environment.hpp>
#include <granule/core/session.hpp>

#include "common/command.hpp"
#include "sort/destination.hpp"
#include "sort/steps.hpp"

namespace app {
namespace {

namespace lines = granule::lines;

/// Collective. A script that names other files on each rank would have only rank 0's sorted.
void expect_same_files(granule::Group& all, const SortArguments& arguments) {
  const std::tuple own(arguments.job.inputs, arguments.input_list, arguments.output);
  if (all.broadcast(own) == own) return;
  throw std::runtime_error(
      "the ranks sort together, but were given different files; to sort on each rank alone, unset "
      "OMPI_COMM_WORLD_RANK, PMIX_RANK and PMI_RANK");
}

int run_on_rank(SortArguments& arguments, int rank) {
  std::optional<Destination> destination;
  granule::collectively(MPI_COMM_WORLD, [&](granule::Group& all) {
    expect_same_files(all, arguments);
    if (rank != 0 || !arguments.sorts()) return;
    prepare(arguments);
    destination.emplace(arguments.output, arguments.spread.shared_files);
  });
  if (!arguments.sorts()) return rank == 0 ? run_alone(arguments) : 0;

  // While a dedicated host has nothing to show, its first agent has.
  ProgressBar bar(rank == 0 || (rank == 1 && arguments.spread.dedicated_host));
  show_progress(arguments, bar);
  granule::Report report =
      lines::sort_across(MPI_COMM_WORLD, arguments.job,
                         destination ? destination->output() : lines::Output(), arguments.spread);
  if (rank != 0) return 0;
  destination->commit();
  bar.clear();
  deliver(report, arguments);
  return 0;
}

int run_under_mpi(SortArguments& arguments) {
  skip_network_probing();
  granule::Environment mpi;
  // Under another MPI's launcher each process takes itself for the whole job. One is enough.
  if (mpi.size() == 1 && !speaks_for_job()) return 0;
  // An error is printed before MPI ends, since the first rank to exit with one ends the job.
  return run_command(sort_name, [&] {
    try {
      return run_on_rank(arguments, mpi.rank());
    } catch (const granule::RemoteError& error) {
      throw std::runtime_error(fmt::format("{} (on rank {})", error.what(), error.rank()));
    }
  });
}

}  // namespace
}  // namespace app

int main(int argc, char** argv) {
  return app::run_command(app::sort_name, [&] {
    auto arguments = app::parse_sort_arguments(argc, argv);
    if (!arguments) return 0;
    return app::under_launcher() ? app::run_under_mpi(*arguments) : app::run_alone(*arguments);
  });
}
