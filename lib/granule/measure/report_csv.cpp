#include <granule/measure/csv.hpp>
#include <granule/measure/fields.hpp>
#include <map>

namespace granule {
namespace {

auto adding_to(measure::CsvLine& line, std::string_view prefix = "") {
  return [&line, prefix](std::string_view name, auto value) {
    line.add(name.starts_with(prefix) ? std::string(name) : fmt::format("{}_{}", prefix, name),
             value);
  };
}

measure::CsvLine summary_line(const Report& report) {
  measure::CsvLine line;
  line.add("format", measure::report_format);
  line.add("kind", measure::run_kind);
  measure::visit_summary(report, adding_to(line));
  measure::visit_derived(report, adding_to(line));
  auto add_if_known = [&](const char* column, std::optional<double> value) {
    value ? line.add(column, *value) : line.add(column, "");
  };
  add_if_known("serial_time", report.serial_time);
  add_if_known("true_speedup", report.true_speedup());
  measure::visit_loss(report.loss(), adding_to(line, "loss"));
  return line;
}

}  // namespace

std::string to_csv(const Report& report) {
  const measure::CsvLine summary = summary_line(report);
  if (report.rows.empty()) return summary.header() + summary.values();

  const std::vector<Region> regions = report.regions();
  std::string text;
  for (const RankRow& row : report.rows) {
    measure::CsvLine line = summary;
    measure::visit_row(row, adding_to(line, "rank"));
    std::map<std::string_view, double> times;
    for (const RegionTime& region : row.regions) times[region.name] = region.time;
    for (const Region& region : regions) line.add("region:" + region.name, times[region.name]);
    if (text.empty()) text = line.header();
    text += line.values();
  }
  return text;
}

}  // namespace granule
