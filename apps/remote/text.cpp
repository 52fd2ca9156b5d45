#include "remote/text.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <granule/measure/stream_report.hpp>

namespace app::remote {
namespace {

using namespace granule::measure;

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

/// The `key` of each element, with commas between.
std::string list_of(const Json& array, const char* key = nullptr) {
  Cells parts;
  for (const Json& each : array) parts.push_back(text_of(key != nullptr ? each.at(key) : each));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::tm local_time(double instant) { return fmt::localtime(static_cast<std::time_t>(instant)); }

std::string stages_text(const Json& live) {
  std::vector<Cells> rows{
      {"stage", "on", "items", "a second", "busy", "idle", "blocked", "link", "full", ""}};
  for (std::size_t index = 0; const Json& stage : live["stages"]) {
    bool has_link = index < live["links"].size();
    rows.push_back({stage["name"], list_of(stage["hosts"], "host"), text_of(stage["items"]),
                    fmt::format("{:.1f}", stage["rate"].get<double>()),
                    format_percent(stage["busy"]), format_percent(stage["idle"]),
                    format_percent(stage["blocked"]),
                    has_link ? format_bytes(live["links"][index]["bytes_per_second"]) + "/s" : "",
                    has_link ? format_percent(live["links"][index]["fill"]) : "",
                    live["bottleneck"] == index ? "bottleneck" : ""});
    ++index;
  }
  return format_table(rows, "<<>>>>>>><");
}

std::string moves_text(const Json& live) {
  std::vector<Cells> rows{{"moved at", "stage", "from", "to", "why"}};
  for (const Json& move : live["moves"]) {
    rows.push_back({format_seconds(move["time"]),
                    live["stages"].at(move["stage"].get<int>())["name"], move["from"], move["to"],
                    move["reason"]});
  }
  return format_table(rows, "><<<<");
}

}  // namespace

std::string as_line(const std::string& text) { return format_table({{text}}, "<"); }

std::string hosts_text(const Json& hosts) {
  if (hosts.empty()) return "No host has joined.\n";
  std::vector<Cells> rows{{"host", "address", "state", "load", "cores", "MHz", "memory",
                           "bandwidth", "latency", "cpu", ""}};
  for (const Json& host : hosts) {
    rows.push_back(
        {host["name"], host["address"],
         host["run"].is_null() ? text_of(host["state"]) : "in run " + text_of(host["run"]),
         format_percent(host["load"]), text_of(host["cores"]),
         fmt::format("{:.0f}", host["clock_mhz"].get<double>()), format_bytes(host["memory"]),
         format_bytes(host["bandwidth"]) + "/s", format_seconds(host["latency"]), host["cpu"],
         host["problem"]});
  }
  return format_table(rows, "<<<>>>>>><<");
}

std::string palette_text(const Json& stages, const Json& data) {
  std::vector<Cells> rows{{"stage", "kind", "takes", "writes", "parameters", "url", "sha256"}};
  for (const Json& stage : stages) {
    rows.push_back({stage["name"], stage["kind"], text_of(stage.value("input", Json())),
                    text_of(stage.value("output", Json())), list_of(stage["parameters"], "name"),
                    stage["url"], stage["sha256"]});
  }
  return format_table(rows, "<<<<<<<") + "\n" + as_line("data: " + list_of(data, "url"));
}

std::string runs_text(const Json& runs) {
  if (runs.empty()) return "There is no run yet.\n";
  std::vector<Cells> rows{{"run", "name", "state", "submitted", "took", "hosts", ""}};
  for (const Json& run : runs) {
    bool has_run = !run["started"].is_null() && !run["ended"].is_null();
    rows.push_back(
        {text_of(run["id"]), run["name"], run["state"],
         fmt::format("{:%F %T}", local_time(run["submitted"])),
         has_run ? format_seconds(run["ended"].get<double>() - run["started"].get<double>()) : "",
         list_of(run["hosts"]), run["message"]});
  }
  return format_table(rows, "><<<><<");
}

std::string run_headline(const Json& run) {
  std::string line = as_line(fmt::format(
      "run {} ({}): {}{}{}", text_of(run["id"]), text_of(run["name"]), text_of(run["state"]),
      run["attempt"] == 1 ? "" : " in attempt " + text_of(run["attempt"]),
      text_of(run["message"]).empty() ? "" : ": " + text_of(run["message"])));
  line.pop_back();
  return line;
}

std::string run_text(const Json& run) {
  std::string text = run_headline(run) + "\n";
  if (!run["hosts"].empty()) text += as_line("hosts, by rank: " + list_of(run["hosts"]));
  if (!run["files"].empty()) text += as_line("files: " + list_of(run["files"], "name"));
  if (const Json& live = run["live"]; !live.is_null()) {
    text += "\n" + stages_text(live);
    if (!live["moves"].empty()) text += "\n" + moves_text(live);
  }
  return text;
}

std::string report_text(const Json& report) {
  return granule::to_string(granule::stream_report_from_json(grid::to_text(report))) + "\n";
}

std::string log_text(const Json& lines) {
  std::string text;
  for (const Json& line : lines) {
    text += as_line(fmt::format("{:%T} {}: {}", local_time(line["time"]),
                                text_of(line["host"]).empty() ? "manager" : text_of(line["host"]),
                                text_of(line["text"])));
  }
  return text;
}

}  // namespace app::remote
