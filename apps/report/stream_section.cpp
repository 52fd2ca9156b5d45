#include "figures/palette.hpp"
#include "report/diagnosis.hpp"
#include "report/sections.hpp"

namespace app {
namespace {

Html stage_bars(const granule::StreamReport& report) {
  std::vector<Bar> rows;
  for (const granule::StageRow& stage : report.stages) {
    double available = report.all_time * static_cast<double>(stage.shares.size());
    auto share = [&](double seconds) { return available > 0 ? seconds / available : 0; };
    rows.push_back({fmt::format("{} ({})", stage.name,
                                granule::measure::format_count(stage.shares.size(), "rank")),
                    {share(stage.busy), share(stage.starved), share(stage.blocked)}});
  }
  return element("h3", "Each stage") +
         bars({{"busy", colour::green},
               {"starved of input", colour::sky},
               {"blocked on output", colour::vermilion}},
              rows) +
         element("details", element("summary", "Items and times") +
                                table(granule::measure::stage_cells(report), "<<>>>>"));
}

Html moves(const granule::StreamReport& report) {
  if (report.moves.empty()) return {};
  return element("h3", "Moves") + table(granule::measure::move_cells(report), "><>><");
}

}  // namespace

Html section(const granule::StreamReport& report) {
  using granule::measure::format_seconds;
  Html numbers =
      facts({{"ranks", std::to_string(report.ranks)},
             {report.stopped ? "items, then stopped" : "items", std::to_string(report.items)},
             {"all time", format_seconds(report.all_time)},
             {"first item after", format_seconds(report.first_item_time)},
             {"speedup", two_decimals(report.speedup())},
             {"efficiency", two_decimals(report.efficiency())}});
  return numbers + diagnosis(report, ' ' + granule::measure::name_bottleneck(report)) +
         stage_bars(report) + moves(report);
}

}  // namespace app
