#pragma once

// What the JSON of every kind of report is made of. Only this module's sources include it.

#include <granule/core/error.hpp>
#include <granule/measure/fields.hpp>
#include <nlohmann/json.hpp>

namespace granule::measure {

using Json = nlohmann::ordered_json;

inline auto saving_in(Json& json) {
  return [&json](const char* name, const auto& value) { json[name] = value; };
}

inline auto loading_from(const Json& json) {
  return [&json](const char* name, auto& value) { json.at(name).get_to(value); };
}

inline Json start_json(std::string_view kind) {
  return {{"format", report_format}, {"kind", kind}};
}

inline std::string finish_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

/// Returns `load(json)` if `text` is a report of that kind. Throws `Error` otherwise.
auto load_json(std::string_view text, std::string_view wanted_kind, auto load) {
  auto refuse_deep_nesting = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    constexpr int deepest = 64;
    if (depth > deepest) throw Error(fmt::format("the report nests more than {} deep", deepest));
    return true;
  };
  try {
    const Json json = Json::parse(text, refuse_deep_nesting);
    if (int format = json.at("format"); format != report_format) {
      throw Error(fmt::format("the report has format {}, and this Granule reads format {}", format,
                              report_format));
    }
    if (std::string kind = json.at("kind"); kind != wanted_kind) {
      throw Error(fmt::format("the report is of kind '{}', not '{}'", kind, wanted_kind));
    }
    return load(json);
  } catch (const Json::exception& error) {
    throw Error(fmt::format("this is not a Granule report: {}", error.what()));
  }
}

}  // namespace granule::measure
