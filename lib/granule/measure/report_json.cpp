#include <granule/measure/json.hpp>

namespace granule {

using measure::Json;
using measure::loading_from;
using measure::saving_in;

Report measure::load_run_report(const Parsed& json) {
  Report report;
  measure::visit_summary(report, loading_from(json));
  constexpr double rounding = 1 + 1e-9;
  if (report.interaction_time > report.agent_time * rounding ||
      report.agent_time > report.all_time * rounding) {
    throw Error("the report is damaged: a part of its time is longer than the whole");
  }
  if (report.agents < 1 || report.agents > report.ranks) {
    throw Error(fmt::format("the report has {} agents on {} ranks", report.agents, report.ranks));
  }
  if (json.contains("serial_time")) loading_from(json)("serial_time", report.serial_time.emplace());
  for (const Parsed& saved : json.at("rows")) {
    RankRow& row = report.rows.emplace_back();
    measure::visit_row(row, loading_from(saved));
    for (const Parsed& region : saved.at("regions")) {
      measure::visit_region(row.regions.emplace_back(), loading_from(region));
    }
  }
  return report;
}

std::string to_json(const Report& report) {
  Json json = measure::start_json(measure::run_kind);
  measure::visit_summary(report, saving_in(json));
  measure::visit_derived(report, saving_in(json));
  if (report.serial_time) json["serial_time"] = *report.serial_time;
  if (report.true_speedup()) json["true_speedup"] = *report.true_speedup();
  measure::visit_loss(report.loss(), saving_in(json["loss"]));
  Json& rows = json["rows"] = Json::array();
  for (const RankRow& row : report.rows) {
    Json& saved = rows.emplace_back();
    measure::visit_row(row, saving_in(saved));
    Json& regions = saved["regions"] = Json::array();
    for (const RegionTime& region : row.regions) {
      measure::visit_region(region, saving_in(regions.emplace_back()));
    }
  }
  return measure::finish_json(json);
}

}  // namespace granule
