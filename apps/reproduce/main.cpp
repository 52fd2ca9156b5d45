#include <unistd.h>

#include <filesystem>
#include <granule/core.hpp>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "common/small_file.hpp"
#include "reproduce/papers.hpp"
#include "reproduce/simulator.hpp"
#include "reproduce/trials.hpp"

namespace app::reproduce {
namespace {

using granule::files::in_quotes;

constexpr const char* command_name = "granule reproduce";
constexpr std::size_t largest_platform_megabytes = 100;

// Finds before the work what would spoil it afterwards.
Sweep prepare(const Arguments& arguments, int real_ranks) {
  Sweep sweep =
      (arguments.paper == Paper::stream ? plan_stream : plan_granularity)(arguments, real_ranks);
  if (!speaks_for_job()) return sweep;
  run_program({{"gnuplot", "--version"}});
  std::error_code error;
  std::filesystem::create_directories(arguments.folder, error);
  errno = error.value();
  if (error || ::access(arguments.folder.c_str(), W_OK | X_OK) != 0) {
    granule::files::throw_system_error("write in", in_quotes(arguments.folder));
  }
  return sweep;
}

std::string read_platform(const std::string& path) {
  if (path.empty()) return "";
  std::string platform = read_whole_file(path, largest_platform_megabytes);
  if (platform.empty()) throw std::runtime_error(in_quotes(path) + " is empty");
  return platform;
}

// A large trial takes about as much longer as it is larger.
double cost_of(const Trial& trial) {
  auto size = static_cast<double>(trial.size);
  return trial.problem == Problem::video ? size * trial.stage_time / trial.ranks : 1e6 + size;
}

std::vector<Result> run_with_progress(const Arguments& arguments, const Sweep& sweep) {
  ProgressBar bar;
  double total = 0;
  for (const Trial& trial : sweep.trials) total += cost_of(trial);
  auto finished = [&, done = 0.0, count = 0](const Trial& trial) mutable {
    bar.show((done += cost_of(trial)) / total,
             fmt::format("{} of {} runs", ++count, sweep.trials.size()));
  };
  return arguments.simulate ? simulate(sweep, read_platform(arguments.platform_path), finished)
                            : run_sweep(sweep, finished);
}

int reproduce(const Arguments& arguments, const Sweep& sweep) {
  std::vector<Result> results = run_with_progress(arguments, sweep);
  if (!speaks_for_job()) return 0;
  std::string summary = arguments.paper == Paper::stream
                            ? publish_stream(arguments, results)
                            : publish_granularity(arguments, results, sweep.repeats);
  fmt::print("{}Open {}.\n", summary,
             in_quotes(std::filesystem::path(arguments.folder).append("index.html").string()));
  return 0;
}

int reproduce_main(int argc, char** argv) {
  auto arguments = parse_arguments(argc, argv);
  if (!arguments) return 0;
  if (arguments->simulate) return reproduce(*arguments, prepare(*arguments, 0));

  skip_network_probing();
  granule::Environment mpi;
  // An error is printed before MPI ends, since the first rank to exit with one ends the job.
  return run_command(command_name, [&] {
    auto on_all_ranks = [&](granule::Group& all) { return prepare(*arguments, all.size()); };
    return reproduce(*arguments, granule::collectively(MPI_COMM_WORLD, on_all_ranks));
  });
}

}  // namespace
}  // namespace app::reproduce

int main(int argc, char** argv) {
  using namespace app::reproduce;
  return app::run_command(command_name, [&] { return reproduce_main(argc, argv); });
}
