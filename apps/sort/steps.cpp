#include "sort/steps.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "common/command.hpp"
#include "sort/destination.hpp"

namespace app {
namespace {

namespace lines = granule::lines;

constexpr int disorder_status = 1;

/// Whether a stage is over before the first line is written.
bool precedes_output(std::string_view stage) {
  return stage == "reading" || stage == "distributing" || stage == "partitioning";
}

int check(const SortArguments& arguments) {
  const lines::Job& job = arguments.job;
  if (job.inputs.size() > 1) throw UsageError("a check takes only one file");
  auto disorder = lines::find_disorder(job.inputs[0], job.ordering);
  if (disorder && arguments.check == SortArguments::Check::diagnose) {
    fmt::print(stderr, "{}: {}:{}: disorder: {}{}", sort_name, job.inputs[0], disorder->number,
               disorder->line, job.ordering.delimiter);
  }
  return disorder ? disorder_status : 0;
}

}  // namespace

void prepare(SortArguments& arguments) {
  if (arguments.input_list) arguments.job.inputs = read_input_list(*arguments.input_list);
  arguments.report.check();
}

void show_progress(SortArguments& arguments, ProgressBar& bar) {
  // What goes to a device or a pipe may land on the bar's terminal, so the bar makes way for it.
  std::error_code ignored;
  bool makes_way = std::filesystem::is_other(arguments.output.value_or("/dev/stdout"), ignored);
  arguments.job.progress = [&bar, makes_way](std::string_view stage, std::uint64_t done,
                                             std::uint64_t total) {
    if (makes_way && !precedes_output(stage)) return bar.clear();
    double fraction = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : -1;
    bar.show(fraction, fmt::format("{}: {} MB", stage, done / 1'000'000));
  };
}

void deliver(const granule::Report& report, const SortArguments& arguments) {
  if (!arguments.report.wanted()) return;
  arguments.report.deliver(granule::to_string(report), granule::to_json(report));
}

int run_alone(SortArguments& arguments) {
  if (arguments.spread.dedicated_host && arguments.sorts()) {
    throw UsageError("--dedicated-host needs a launcher, and at least 2 ranks");
  }
  prepare(arguments);
  if (arguments.check != SortArguments::Check::none) return check(arguments);
  Destination destination(arguments.output, false);
  ProgressBar bar;
  show_progress(arguments, bar);
  granule::Report report;
  if (arguments.merge) {
    lines::merge_files(arguments.job, destination.file());
  } else {
    report = lines::sort_files(arguments.job, destination.file());
  }
  destination.commit();
  bar.clear();
  deliver(report, arguments);
  return 0;
}

}  // namespace app
