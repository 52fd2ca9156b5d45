#pragma once

// What the JSON of every kind of report is made of. Only this module's sources include it.

#include <granule/core/error.hpp>
#include <granule/measure/fields.hpp>
#include <granule/measure/stream_report.hpp>
#include <nlohmann/json.hpp>

namespace granule::measure {

using Json = nlohmann::ordered_json;
/// For reading. The ordered kind copies its members as it grows, which deep nesting would crash.
using Parsed = nlohmann::json;

inline constexpr std::string_view stream_kind = "stream";

inline auto saving_in(Json& json) {
  return [&json](const char* name, const auto& value) { json[name] = value; };
}

/// Every number in a report is a time, a count or an index.
inline auto loading_from(const Parsed& json) {
  return [&json]<class T>(const char* name, T& value) {
    const Parsed& saved = json.at(name);
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      constexpr double largest = std::is_same_v<T, int> ? 1 << 30 : 1e19;
      if (auto number = saved.get<double>(); number < 0 || number > largest) {
        throw Error(fmt::format("the report is damaged: its {} is {}", name, number));
      }
    }
    saved.get_to(value);
  };
}

inline Json start_json(std::string_view kind) {
  return {{"format", report_format}, {"kind", kind}};
}

inline std::string finish_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Report load_run_report(const Parsed& json);
StreamReport load_stream_report(const Parsed& json);

}  // namespace granule::measure
