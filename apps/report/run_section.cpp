#include <granule/measure/profile_text.hpp>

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
  if (report.profile) {
    values.emplace_back("POP load balance", two_decimals(report.load_balance()));
    values.emplace_back("POP communication efficiency",
                        two_decimals(report.communication_efficiency()));
  }
  return facts(values);
}

Html rank_bars(const granule::Report& report) {
  auto share = [&](double seconds) { return report.all_time > 0 ? seconds / report.all_time : 0; };
  std::vector<Segment> segments{
      {"work", colour::green},
      {"interaction", colour::vermilion},
      {report.profile ? "with the host, or finished" : "outside the kernel", colour::grey}};
  if (report.profile) segments.insert(segments.begin() + 1, {"possible waiting", colour::orange});
  std::vector<Bar> rows;
  for (const granule::RankRow& row : report.rows) {
    std::vector<double> shares{share(row.work_time()), share(row.interaction_time),
                               share(report.all_time - row.agent_time)};
    if (report.profile) {
      double waiting =
          std::min(share(report.profile->possible_waiting_times[rows.size()]), shares[0]);
      shares[0] -= waiting;
      shares.insert(shares.begin() + 1, waiting);
    }
    rows.push_back({fmt::format("rank {}{}", row.rank, row.is_agent ? "" : " (host)"), shares});
  }
  return element("h3", "Each rank") + bars(segments, rows) +
         element("details", element("summary", "Times, bytes and messages") +
                                table(granule::measure::rank_cells(report.rows), ">>>>>>>"));
}

Html profile_section(const granule::Report& report) {
  const granule::Profile& profile = *report.profile;
  Html html =
      element("p", profile.cut_short.empty() ? fmt::format("A profile of {}.", profile.program)
                                             : fmt::format("An incomplete profile of {}. {}",
                                                           profile.program, profile.cut_short));
  const std::string polling = granule::measure::polling_remark(report);
  return html + run_facts(report) + diagnosis(report, polling.empty() ? "" : " " + polling) +
         rank_bars(report) + element("h3", "Costliest calls") +
         table(granule::measure::call_cells(report, profile.calls.size()), "<>>>>>>");
}

}  // namespace

Html section(const granule::Report& report) {
  if (report.profile) return profile_section(report);
  Html html = run_facts(report) + diagnosis(report);
  if (!report.rows.empty()) html += rank_bars(report);
  if (auto regions = report.regions(); !regions.empty()) {
    html += element("h3", "Regions") + table(granule::measure::region_cells(regions), "<>>>>");
  }
  return html;
}

}  // namespace app
