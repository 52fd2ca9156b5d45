#include "figures/palette.hpp"
#include "report/diagnosis.hpp"
#include "report/sections.hpp"

namespace app {
namespace {

using granule::measure::format_seconds;

Html run_facts(const granule::Report& report) {
  std::vector<std::pair<std::string, std::string>> values{
      {"agents on ranks", fmt::format("{} on {}", report.agents, report.ranks)},
      {"all time", format_seconds(report.all_time)},
      {"speedup", two_decimals(report.speedup())},
      {"efficiency", two_decimals(report.efficiency())},
      {"macro granularity", two_decimals(report.macro())},
      {"micro granularity", two_decimals(report.micro())}};
  if (report.true_speedup())
    values.emplace_back("true speedup", two_decimals(*report.true_speedup()));
  return facts(values);
}

Html rank_bars(const granule::Report& report) {
  std::vector<Bar> rows;
  for (const granule::RankRow& row : report.rows) {
    auto share = [&](double seconds) {
      return report.all_time > 0 ? seconds / report.all_time : 0;
    };
    rows.push_back({fmt::format("rank {}{}", row.rank, row.is_agent ? "" : " (host)"),
                    {share(row.work_time()), share(row.interaction_time),
                     share(report.all_time - row.agent_time)}});
  }
  return element("h3", "Each rank") +
         bars({{"work", colour::green},
               {"interaction", colour::vermilion},
               {"outside the kernel", colour::grey}},
              rows) +
         element("details", element("summary", "Times, bytes and messages") +
                                table(granule::measure::rank_cells(report.rows), ">>>>>>>"));
}

}  // namespace

Html section(const granule::Report& report) {
  Html html = run_facts(report) + diagnosis(report);
  if (!report.rows.empty()) html += rank_bars(report);
  if (auto regions = report.regions(); !regions.empty()) {
    html += element("h3", "Regions") + table(granule::measure::region_cells(regions), "<>>>>");
  }
  return html;
}

}  // namespace app
