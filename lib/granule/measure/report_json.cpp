#include <granule/core/error.hpp>
#include <granule/measure/fields.hpp>
#include <nlohmann/json.hpp>

namespace granule {
namespace {

using Json = nlohmann::ordered_json;

auto saving_in(Json& json) {
  return [&json](const char* name, const auto& value) { json[name] = value; };
}

auto loading_from(const Json& json) {
  return [&json](const char* name, auto& value) { json.at(name).get_to(value); };
}

bool refuse_deep_nesting(int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
  constexpr int deepest = 64;
  if (depth > deepest) throw Error(fmt::format("the report nests more than {} deep", deepest));
  return true;
}

Report load_report(const Json& json) {
  if (int format = json.at("format"); format != measure::report_format) {
    throw Error(fmt::format("the report has format {}, and this Granule reads format {}", format,
                            measure::report_format));
  }
  if (std::string kind = json.at("kind"); kind != measure::run_kind) {
    throw Error(fmt::format("the report is of kind '{}', not '{}'", kind, measure::run_kind));
  }
  Report report;
  measure::visit_summary(report, loading_from(json));
  if (report.agents < 1 || report.agents > report.ranks) {
    throw Error(fmt::format("the report has {} agents on {} ranks", report.agents, report.ranks));
  }
  if (json.contains("serial_time")) report.serial_time = json["serial_time"].get<double>();
  for (const Json& saved : json.at("rows")) {
    RankRow& row = report.rows.emplace_back();
    measure::visit_row(row, loading_from(saved));
    for (const Json& region : saved.at("regions")) {
      measure::visit_region(row.regions.emplace_back(), loading_from(region));
    }
  }
  return report;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"format", measure::report_format}, {"kind", measure::run_kind}};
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
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Report report_from_json(std::string_view json) {
  try {
    return load_report(Json::parse(json, refuse_deep_nesting));
  } catch (const Json::exception& error) {
    throw Error(fmt::format("this is not a Granule report: {}", error.what()));
  }
}

}  // namespace granule
