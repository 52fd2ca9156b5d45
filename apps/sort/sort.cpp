#include "sort/sort.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <granule/core/environment.hpp>
#include <granule/core/session.hpp>

#include "common/command.hpp"
#include "common/progress.hpp"
#include "sort/arguments.hpp"
#include "sort/destination.hpp"

namespace app {
namespace {

namespace lines = granule::lines;

constexpr const char* command_name = "granule sort";
constexpr int disorder_status = 1;

/// Whether a stage is over before the first line is written.
bool precedes_output(std::string_view stage) {
  return stage == "reading" || stage == "distributing" || stage == "partitioning";
}

lines::Progress progress_on(ProgressBar& bar, const std::optional<std::string>& output) {
  // What goes to a device or a pipe may land on the bar's terminal, so the bar makes way for it.
  std::error_code ignored;
  bool makes_way = std::filesystem::is_other(output.value_or("/dev/stdout"), ignored);
  return [&bar, makes_way](std::string_view stage, std::uint64_t done, std::uint64_t total) {
    if (makes_way && !precedes_output(stage)) return bar.clear();
    double fraction = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : -1;
    bar.show(fraction, fmt::format("{}: {} MB", stage, done / 1'000'000));
  };
}

void find_inputs(SortArguments& arguments) {
  if (arguments.input_list) arguments.job.inputs = read_input_list(*arguments.input_list);
}

void deliver(const granule::Report& report, const ReportFlag& flag) {
  if (flag.wanted()) flag.deliver(granule::to_string(report), granule::to_json(report));
}

int check(const SortArguments& arguments) {
  const lines::Job& job = arguments.job;
  if (job.inputs.size() > 1) throw UsageError("a check takes only one file");
  auto disorder = lines::find_disorder(job.inputs[0], job.ordering);
  if (disorder && arguments.check == SortArguments::Check::diagnose) {
    fmt::print(stderr, "{}: {}:{}: disorder: {}{}", command_name, job.inputs[0], disorder->number,
               disorder->line, job.ordering.delimiter);
  }
  return disorder ? disorder_status : 0;
}

int run_alone(SortArguments& arguments) {
  find_inputs(arguments);
  if (arguments.check != SortArguments::Check::none) return check(arguments);
  arguments.report.check();
  Destination destination(arguments.output, false);
  ProgressBar bar;
  arguments.job.progress = progress_on(bar, arguments.output);
  granule::Report report;
  if (arguments.merge) {
    lines::merge_files(arguments.job, destination.file());
  } else {
    report = lines::sort_files(arguments.job, destination.file());
  }
  destination.commit();
  bar.clear();
  deliver(report, arguments.report);
  return 0;
}

int run_on_rank(SortArguments& arguments, int rank) {
  std::optional<Destination> destination;
  granule::collectively(MPI_COMM_WORLD, [&](granule::Group& /*all*/) {
    if (rank != 0) return;
    find_inputs(arguments);
    arguments.report.check();
    destination.emplace(arguments.output, arguments.spread.shared_files);
  });
  // While a dedicated host has nothing to show, its first agent has.
  ProgressBar bar(rank == 0 || (rank == 1 && arguments.spread.dedicated_host));
  arguments.job.progress = progress_on(bar, arguments.output);
  granule::Report report =
      lines::sort_across(MPI_COMM_WORLD, arguments.job,
                         destination ? destination->output() : lines::Output(), arguments.spread);
  if (rank != 0) return 0;
  destination->commit();
  bar.clear();
  deliver(report, arguments.report);
  return 0;
}

int run_under_mpi(SortArguments& arguments) {
  skip_network_probing();
  granule::Environment mpi;
  // Under another MPI's launcher each process takes itself for the whole job. One is enough.
  if (mpi.size() == 1 && !speaks_for_job()) return 0;
  // An error is printed before MPI ends, since the first rank to exit with one ends the job.
  return run_command(command_name, [&] {
    try {
      return run_on_rank(arguments, mpi.rank());
    } catch (const granule::RemoteError& error) {
      throw std::runtime_error(fmt::format("{} (on rank {})", error.what(), error.rank()));
    }
  });
}

}  // namespace

int sort_main(int argc, char** argv) {
  return run_command(command_name, [&] {
    auto arguments = parse_sort_arguments(argc, argv);
    if (!arguments) return 0;
    if (under_launcher() && arguments->sorts()) return run_under_mpi(*arguments);
    if (arguments->spread.dedicated_host && arguments->sorts()) {
      throw UsageError("--dedicated-host needs a launcher, and at least 2 ranks");
    }
    return speaks_for_job() ? run_alone(*arguments) : 0;
  });
}

}  // namespace app
