#include "grid/json.hpp"

#include <granule/files/file.hpp>
#include <set>
#include <stdexcept>
#include <vector>

namespace app::grid {
namespace {

/// Parsing needs no stack, but copying and printing do.
void limit_depth(const Json& json, int levels) {
  if (!json.is_structured()) return;
  if (levels == 0) throw std::invalid_argument("the JSON nests more than 32 deep");
  for (const Json& part : json) limit_depth(part, levels - 1);
}

}  // namespace

Json parse_json(std::string_view text) {
  try {
    Json json = Json::parse(text);
    limit_depth(json, 32);
    return json;
  } catch (const Json::exception& error) {
    throw std::invalid_argument("not JSON: " + cause_of(error));
  }
}

void refuse_repeated_keys(std::string_view text) {
  using Event = Json::parse_event_t;
  std::vector<std::set<std::string>> open_objects;
  std::ignore = Json::parse(text, [&](int /*depth*/, Event event, const Json& parsed) {
    if (event == Event::object_start) open_objects.emplace_back();
    if (event == Event::object_end) open_objects.pop_back();
    if (event == Event::key && !open_objects.back().insert(parsed.get<std::string>()).second)
      throw std::invalid_argument(granule::files::in_quotes(parsed.get<std::string>()) +
                                  " is given twice");
    // Keeping values would cost quadratic time.
    return event == Event::object_start || event == Event::array_start || event == Event::key;
  });
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string cause_of(const Json::exception& error) {
  std::string text = error.what();
  return text.substr(text.find("] ") + 2);
}

}  // namespace app::grid
