#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

/// Converts a struct to and from an object with these members. A missing one keeps its default.
#define GRANULE_JSON(Type, ...)                                                \
  inline void to_json(nlohmann::json& json, const Type& object) {              \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(GRANULE_JSON_WRITE, __VA_ARGS__)) \
  }                                                                            \
  inline void from_json(const nlohmann::json& json, Type& object) {            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(GRANULE_JSON_READ, __VA_ARGS__))  \
  }
#define GRANULE_JSON_WRITE(member) json[#member] = object.member;
#define GRANULE_JSON_READ(member) app::grid::read_member(json, #member, object.member);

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

/// For `GRANULE_JSON`. Throws `std::invalid_argument` for a number that an integer cannot hold,
/// which the library would cast.
template <class T>
void read_member(const Json& object, const char* name, T& member) {
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto found = members.find(name);
  if (found == members.end()) return;
  const Json& value = found->second;
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    const bool fits = value.is_number_unsigned() ? std::in_range<T>(value.get<std::uint64_t>())
                                                 : value.is_number_integer() &&
                                                       std::in_range<T>(value.get<std::int64_t>());
    if (!fits)
      throw std::invalid_argument(std::string("'") + name + "' must be a whole number in range");
  }
  member = value.get<T>();
}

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
