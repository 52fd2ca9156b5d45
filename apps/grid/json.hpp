#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

/// Converts a struct to and from an object with these members. A missing one keeps its default.
#define GRANULE_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

/// Nothing is null.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& into, const std::optional<T>& value) {
    into = value ? json(*value) : json();
  }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace app::grid {

using Json = nlohmann::json;

/// Parses text from another machine. Throws `std::invalid_argument` if it is not JSON, or nests
/// more than 32 deep.
Json parse_json(std::string_view text);

/// Throws `std::invalid_argument` if an object in `text`, which must be JSON, has a key twice.
/// Parsing would keep the last value, and drop the other without a word.
void refuse_repeated_keys(std::string_view text);

/// Bytes that are not UTF-8, as in a log, become U+FFFD.
std::string to_text(const Json& json, int indent = -1);

/// The error's message, without the library's code for it.
std::string cause_of(const Json::exception& error);

}  // namespace app::grid
