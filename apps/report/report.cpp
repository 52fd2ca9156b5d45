#include "report/report.hpp"

#include <filesystem>
#include <granule/core/error.hpp>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/options.hpp"
#include "common/small_file.hpp"
#include "report/sections.hpp"

namespace app {
namespace {

using granule::files::in_quotes;

constexpr std::size_t largest_report_megabytes = 256;

granule::AnyReport open_report(const std::string& path) {
  try {
    return granule::any_report_from_json(read_whole_file(path, largest_report_megabytes));
  } catch (const granule::Error& error) {
    throw std::runtime_error(fmt::format("{}: {}", in_quotes(path), error.what()));
  }
}

template <class Kind>
Html series_of_kind(const std::vector<Named<granule::AnyReport>>& reports, const char* plural) {
  std::vector<Named<Kind>> runs;
  for (const auto& [name, report] : reports) {
    if (const auto* run = std::get_if<Kind>(&report)) runs.push_back({name, *run});
  }
  if (runs.size() < 2) return {};
  Html heading = element("h2", fmt::format("{} {} compared", runs.size(), plural));
  return heading + series_section(std::move(runs));
}

std::string draw_reports(const std::vector<std::string>& paths) {
  std::vector<Named<granule::AnyReport>> reports;
  reports.reserve(paths.size());
  for (const std::string& path : paths) reports.push_back({path, open_report(path)});
  Html body = series_of_kind<granule::Report>(reports, "runs") +
              series_of_kind<granule::StreamReport>(reports, "pipelines");
  for (const auto& [name, report] : reports) {
    body +=
        element("h2", name) + std::visit([](const auto& kind) { return section(kind); }, report);
  }
  return page("Granule report", body);
}

}  // namespace

int report_main(int argc, char** argv) {
  return run_command("granule report", [&] {
    std::optional<std::string> output;
    CommandLine command{
        "Usage: granule report REPORT.json... [-o PAGE.html]\n"
        "Draws saved reports as one web page that works offline.",
        {{'o', "output", "FILE", "write the page to FILE, not standard output",
          [&](const std::string& path) { output = path; }}},
        "Several reports are compared as a series. Their charts need gnuplot."};
    auto paths = parse(command, argc, argv);
    if (!paths || !speaks_for_job()) return 0;
    if (paths->empty()) throw UsageError("no report given");
    for (const std::string& path : *paths) {
      std::error_code ignored;
      if (output && std::filesystem::equivalent(path, *output, ignored)) {
        throw UsageError(fmt::format("the page would overwrite the report {}", in_quotes(path)));
      }
    }
    std::string html = draw_reports(*paths);
    output ? save_file(*output, html) : granule::files::File::standard_output().write(html);
    return 0;
  });
}

}  // namespace app
