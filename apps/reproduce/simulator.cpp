#include "reproduce/simulator.hpp"

#include <algorithm>
#include <filesystem>
#include <granule/files/file.hpp>
#include <map>

#include "common/draft_guard.hpp"
#include "common/program.hpp"
#include "common/small_file.hpp"
#include "reproduce/handoff.hpp"
#include "reproduce/testbed.hpp"

namespace app::reproduce {
namespace {

namespace fs = std::filesystem;

fs::path make_private_folder() {
  std::string path = granule::files::temporary_folder() + "/granule-XXXXXX";
  if (::mkdtemp(path.data()) == nullptr)
    granule::files::throw_system_error("create", granule::files::in_quotes(path));
  return path;
}

std::vector<Result> simulate_on(const std::string& platform, int ranks, const Sweep& sweep,
                                const Finished& finished) {
  fs::path simulation = beside_this_program("granule-simulation");
  if (!fs::exists(simulation))
    throw std::runtime_error("this build lacks SimGrid, so it cannot simulate");
  // smpirun is a shell script, so it is given no name that a user chose.
  const fs::path folder = make_private_folder();
  const DraftGuard guard(folder);
  fs::create_symlink(simulation, folder / "simulation");
  save_file(folder / "platform.xml", platform);
  handoff::save(folder / handoff::sweep_file, sweep);

  // SimGrid allows no progress thread. A frame leaves when it is sent, as it would with one.
  int eager_bytes =
      std::max(65'536, std::ranges::max(sweep.trials, {}, &Trial::frame_bytes).frame_bytes + 1);
  auto count_trials = [&, next = sweep.trials.begin()](std::string_view output) mutable {
    for (auto marks = std::ranges::count(output, handoff::trial_mark); marks > 0; --marks)
      finished(*next++);
  };
  ProgramOutput said =
      run_program({.arguments = {"smpirun", "-np", std::to_string(ranks), "-platform",
                                 "platform.xml", "--log=root.thres:error", GRANULE_SMPIRUN_OPTIONS,
                                 "--cfg=network/crosstraffic:0",
                                 fmt::format("--cfg=smpi/async-small-thresh:{}", eager_bytes),
                                 fmt::format("--cfg=smpi/send-is-detached-thresh:{}", eager_bytes),
                                 "./simulation"},
                   .folder = folder,
                   .watch = count_trials});
  // SimGrid exits with 0 after a deadlock or an abort, so only the results prove success.
  if (!fs::exists(folder / handoff::results_file))
    throw std::runtime_error("the simulation failed: " + gist_of(said.errors));
  return handoff::load<std::vector<Result>>(folder / handoff::results_file);
}

}  // namespace

std::vector<Result> simulate(const Sweep& sweep, const std::string& platform,
                             const Finished& finished) {
  int ranks = std::ranges::max(sweep.trials, {}, &Trial::ranks).ranks;
  // SimGrid slows down as its messages add up, so each size gets a simulation of its own.
  std::map<std::pair<std::string, std::int64_t>, Sweep> parts;
  for (const Trial& trial : sweep.trials) {
    std::string file = platform.empty() ? testbed::platform_for(trial, ranks) : platform;
    Sweep& part = parts[{file, trial.size}];
    part.trials.push_back(trial);
  }
  std::vector<Result> results;
  for (auto [key, part] : parts) {
    part.on_testbed = platform.empty();
    part.text = sweep.text;
    std::ranges::copy(simulate_on(key.first, ranks, part, finished), std::back_inserter(results));
  }
  std::ranges::sort(results, {}, [&](const Result& result) {
    return std::ranges::find(sweep.trials, result.trial);
  });
  return results;
}

}  // namespace app::reproduce
