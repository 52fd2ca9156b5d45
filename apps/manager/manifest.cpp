#include "manager/manifest.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <climits>
#include <cmath>

#include "grid/download.hpp"
#include "grid/secrets.hpp"
#include "manager/fields.hpp"

namespace app::manager {
namespace {

std::string one_of(Fields& fields, const std::string& key, const std::set<std::string>& choices) {
  std::string choice = fields.required_text(key);
  if (!choices.contains(choice))
    Fields::refuse(key, fmt::format("must be one of: {}", fmt::join(choices, ", ")));
  return choice;
}

Parameter read_parameter(const Json& json) {
  Fields fields(json, "a parameter");
  auto bound = [&](const char* key) {
    return fields.any(key).is_null() ? std::nullopt : std::optional(fields.get(key, 0.0));
  };
  fields.text("help");  // The console shows it, so it must be text.
  return {fields.required_text("name"),
          one_of(fields, "type", {"integer", "number", "boolean", "text", "input", "output"}),
          fields.any("default"), bound("min"), bound("max")};
}

Json checked_number(const Parameter& parameter, const Json& value) {
  if (!value.is_number()) Fields::refuse(parameter.name, "must be a number");
  double number = value;
  if (number < parameter.min.value_or(number))
    Fields::refuse(parameter.name, fmt::format("must be at least {}", *parameter.min));
  if (number > parameter.max.value_or(number))
    Fields::refuse(parameter.name, fmt::format("must be at most {}", *parameter.max));
  if (parameter.type == "number" || value.is_number_integer()) return value;
  if (number != std::trunc(number) || std::abs(number) > 0x1p53)
    Fields::refuse(parameter.name, "must be a whole number");
  return static_cast<std::int64_t>(number);
}

Json checked_input(const std::string& name, Json value) {
  if (value.is_string()) value = {{"url", value}};
  if (!value.is_object()) Fields::refuse(name, "needs a URL");
  Fields fields(value, "an input");
  if (fields.text("url").empty()) Fields::refuse(name, "needs a URL");
  Json input = {{"url", checked_url(fields.text("url"))},
                {"sha256", checked_digest(fields.text("sha256"))}};
  fields.expect_no_others();
  return input;
}

}  // namespace

Json Parameter::checked(Json value) const {
  if (value.is_null()) value = fallback;
  if (value.is_null()) Fields::refuse(name, "needs a value");
  if (type == "integer" || type == "number") return checked_number(*this, value);
  if (type == "input") return checked_input(name, value);
  if (type == "boolean") {
    if (!value.is_boolean()) Fields::refuse(name, "must be true or false");
  } else if (!value.is_string()) {
    Fields::refuse(name, "must be text");
  } else if (type == "output" && !grid::is_file_name(value.get<std::string>())) {
    Fields::refuse(name, "must be a file's name of up to 200 bytes, with no folder or leading dot");
  }
  return value;
}

Manifest::Manifest(const Json& json) : whole(json) {
  Fields fields(json, "it");
  fields.expect_first_format();
  name = fields.required_text("name");
  kind = one_of(fields, "kind", {"source", "map", "filter", "scan", "stage", "sink"});
  if (kind != "source") input = fields.required_text("input");
  if (kind != "sink") output = fields.required_text("output");
  input_size = fields.count("input_size", 0, INT_MAX);
  output_size = fields.count("output_size", 0, INT_MAX);
  may_end = fields.get("may_end", false) || kind == "sink";
  architecture = fields.required_text("architecture");
  version = fields.required_text("granule");
  sha256 = checked_digest(fields.required_text("sha256"));
  whole["description"] = fields.text("description");
  whole["parameters"] = fields.get("parameters", Json::array());
  for (const Json& each : whole["parameters"]) parameters.push_back(read_parameter(each));
}

std::string checked_digest(std::string text) {
  boost::to_lower(text);
  boost::trim(text);
  if (!text.empty() && !grid::is_sha256(text))
    Fields::refuse("sha256", "must be 64 hexadecimal digits");
  return text;
}

std::string checked_url(std::string text) {
  boost::trim(text);
  if (grid::is_served(text)) return text;
  if (text.find("://") == std::string::npos) {
    Fields::refuse(text,
                   "is not an HTTP, HTTPS or FTP URL; for a file on the manager's machine, start "
                   "it with --serve FOLDER and give the name alone");
  }
  grid::check_url(text);
  return text;
}

}  // namespace app::manager
