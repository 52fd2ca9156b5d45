#include <granule/measure/json.hpp>
#include <granule/measure/profile_text.hpp>

namespace granule {

using measure::Json;
using measure::loading_from;
using measure::saving_in;

namespace {

void visit_profile(auto& profile, auto visit) {
  visit("program", profile.program);
  visit("cut_short", profile.cut_short);
}

void visit_call(auto& call, auto visit) {
  visit("name", call.name);
  visit("calls", call.calls);
  visit("time", call.time);
  visit("longest_time", call.longest_time);
  visit("bytes_sent", call.bytes_sent);
  visit("bytes_received", call.bytes_received);
}

Profile load_profile(const measure::Parsed& json) {
  Profile profile;
  const measure::Parsed& saved = json.at("profile");
  visit_profile(profile, loading_from(saved));
  for (const auto& call : saved.at("calls")) {
    visit_call(profile.calls.emplace_back(), loading_from(call));
  }
  for (const auto& row : json.at("rows")) {
    loading_from(row)("possible_waiting_time", profile.possible_waiting_times.emplace_back());
  }
  return profile;
}

/// It only adds keys, so a release without profiles still reads the rest.
void save_profile(const Report& report, Json& json) {
  for (std::size_t row = 0; row < report.rows.size(); ++row) {
    json["rows"][row]["possible_waiting_time"] = report.profile->possible_waiting_times.at(row);
  }
  Json& saved = json["profile"];
  visit_profile(*report.profile, saving_in(saved));
  saved["load_balance"] = report.load_balance();
  saved["communication_efficiency"] = report.communication_efficiency();
  saved["possible_waiting_time"] = measure::possible_waiting_time(report);
  Json& calls = saved["calls"] = Json::array();
  for (const CallTime& call : report.profile->calls) {
    visit_call(call, saving_in(calls.emplace_back()));
  }
}

}  // namespace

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
  if (json.contains("profile")) report.profile = load_profile(json);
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
  if (report.profile) save_profile(report, json);
  return measure::finish_json(json);
}

}  // namespace granule
