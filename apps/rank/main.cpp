// Usage: granule-rank JOB.json
//
// One rank of a run on the grid, and the only program that loads downloaded code.

#include <fmt/format.h>

#include <granule/core.hpp>
#include <granule/core/mpi_error.hpp>
#include <granule/plugin/load.hpp>
#include <granule/plugin/preview.hpp>
#include <granule/stream/run.hpp>

#include "common/command.hpp"
#include "common/small_file.hpp"
#include "rank/crashes.hpp"
#include "rank/host_link.hpp"
#include "rank/progress.hpp"
#include "rank/wiring.hpp"
#include "tuning/tuning.hpp"

namespace app::rank {
namespace {

namespace plugin = granule::plugin;
namespace stream = granule::stream;

constexpr std::size_t largest_job_megabytes = 16;

plugin::Value to_value(const grid::Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  bool is_too_large = json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX;
  if (json.is_number_integer() && !is_too_large) return json.get<std::int64_t>();
  return json.get<double>();
}

std::vector<plugin::StageFile> files_of(const Job& job) {
  std::vector<plugin::StageFile> files;
  for (const JobStage& stage : job.stages) {
    files.push_back({stage.name, stage.code, {}, stage.rank, stage.movable});
    for (const auto& [name, json] : stage.parameters.items()) {
      files.back().values[name] = to_value(json);
    }
  }
  return files;
}

/// Leaves out the sink that was added after a stage that may end.
granule::StreamReport of_first(std::size_t stages, granule::StreamReport report) {
  report.stages.resize(stages);
  report.bottleneck = std::min(report.bottleneck, stages - 1);
  return report;
}

class Rank {
 public:
  explicit Rank(Job job) : job_(std::move(job)), files_(files_of(job_)), link_(job_) {}

  /// Returns the exit status.
  int run() {
    granule::Environment mpi;
    try {
      connect_and_seal();
      granule::StreamReport report = run_stages(load_stages());
      if (mpi.rank() == 0) link_.send(Event::report, granule::to_json(report));
      link_.send(Event::finished);
      return 0;
    } catch (const granule::RemoteError& error) {
      fail(Event::failed_elsewhere, error.what());
    } catch (const granule::MpiError& error) {
      fail(Event::failed_elsewhere, error.what());
    } catch (const std::bad_alloc&) {
      fail(Event::failed, "out of memory for the items between stages");
    } catch (const std::exception& error) {
      fail(Event::failed, error.what());
    }
    return error_status;
  }

 private:
  void connect_and_seal() {
    granule::collectively(MPI_COMM_WORLD, [&](granule::Group& ranks) {
      wire_every_pair(ranks);
      link_.seal();
    });
  }

  std::vector<stream::engine::Stage> load_stages() {
    name_crashing_stages(job_.stages, [this](auto message) { fail(Event::failed, message); });
    plugin::send_previews_to([this](std::string_view jpeg) { link_.send(Event::preview, jpeg); });
    auto witness = [this](const plugin::StageError& error) { fail(Event::failed, error.what()); };
    return granule::collectively(MPI_COMM_WORLD, [&](granule::Group& /*ranks*/) {
      return plugin::assemble(files_, {job_.outputs, witness});
    });
  }

  granule::StreamReport run_stages(const std::vector<stream::engine::Stage>& stages) {
    prefer_throughput();
    link_.on_stop([this] { control_.stop(); });
    link_.send(Event::running);
    ProgressReporter progress(control_, files_.size(), link_);
    auto report = stream::engine::run(MPI_COMM_WORLD, stages, {.control = &control_});
    progress.finish();
    return of_first(files_.size(), std::move(report));
  }

  /// Only the first cause counts.
  void fail(Event whose, std::string_view cause) {
    if (!has_failed_.exchange(true)) link_.send(whose, cause);
  }

  Job job_;
  std::vector<plugin::StageFile> files_;
  stream::Control control_;
  HostLink link_;
  std::atomic<bool> has_failed_ = false;
};

int rank_main(int argc, char** argv) {
  if (argc != 2) throw UsageError("name one job");
  if (std::string_view option = argv[1]; option == "--help" || option == "--version") {
    fmt::print("{}", option == "--version" ? version_text()
                                           : "Usage: [mpirun ...] granule-rank JOB.json\n"
                                             "Runs exported stages, as the hosts of a grid do.\n");
    return 0;
  }
  // It is never destroyed, since a stage's threads and destructors may show a preview or crash.
  static auto* rank = new Rank(grid::Json::parse(read_whole_file(argv[1], largest_job_megabytes)));
  recycle_frames();
  shorten_mpi_start();
  return rank->run();
}

}  // namespace
}  // namespace app::rank

int main(int argc, char** argv) {
  return app::run_command("granule-rank", [&] { return app::rank::rank_main(argc, argv); });
}
