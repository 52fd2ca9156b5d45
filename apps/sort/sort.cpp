#include "sort/sort.hpp"

#include <fmt/format.h>

#include <granule/files.hpp>

#include "common/command.hpp"
#include "common/draft_guard.hpp"
#include "common/progress.hpp"
#include "sort/arguments.hpp"

namespace app {
namespace {

namespace lines = granule::lines;
using granule::files::File;

constexpr const char* command_name = "granule sort";
constexpr int disorder_status = 1;

/// Where the result goes: standard output, or a draft that `commit` puts in a file's place.
class Destination {
 public:
  explicit Destination(const std::optional<std::string>& path) {
    if (!path) {
      standard_output_ = File::standard_output();
      return;
    }
    replacement_.emplace(*path);
    guard_.emplace(replacement_->draft_name());
  }

  const File& file() const { return replacement_ ? replacement_->file() : standard_output_; }

  void commit() { replacement_ ? replacement_->commit() : standard_output_.flush(); }

 private:
  File standard_output_;
  std::optional<DraftGuard> guard_;
  std::optional<granule::files::Replacement> replacement_;
};

lines::Progress progress_on(ProgressBar& bar) {
  return [&bar](std::string_view stage, std::uint64_t done, std::uint64_t total) {
    double fraction = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : -1;
    bar.show(fraction, fmt::format("{}: {} MB", stage, done / 1'000'000));
  };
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

int run(SortArguments arguments) {
  if (!speaks_for_job()) return 0;
  lines::Job& job = arguments.job;
  if (arguments.input_list) job.inputs = read_input_list(*arguments.input_list);
  if (arguments.check != SortArguments::Check::none) return check(arguments);
  ProgressBar bar;
  job.progress = progress_on(bar);
  Destination destination(arguments.output);
  (arguments.merge ? lines::merge_files : lines::sort_files)(job, destination.file());
  destination.commit();
  return 0;
}

}  // namespace

int sort_main(int argc, char** argv) {
  return run_command(command_name, [&] {
    auto arguments = parse_sort_arguments(argc, argv);
    return arguments ? run(std::move(*arguments)) : 0;
  });
}

}  // namespace app
