#pragma once

#include <fmt/format.h>

#include <granule/files/file.hpp>
#include <set>
#include <string>

#include "grid/json.hpp"

namespace app::manager {

/// Reads an object that a person wrote. Errors are `std::invalid_argument`, and name the key.
class Fields {
 public:
  using Json = grid::Json;

  Fields(const Json& object, const char* what) : object_(object) {
    if (!object.is_object()) throw std::invalid_argument(fmt::format("{} must be an object", what));
  }

  /// The value at `key`, which must have the type of `fallback`. Null counts as absent.
  template <class T>
  T get(const std::string& key, const T& fallback) {
    const Json& value = any(key);
    if (value.is_null()) return fallback;
    std::string_view type = Json(fallback).type_name();
    if (type != value.type_name()) refuse(key, fmt::format("must be a JSON {}", type));
    return value.get<T>();
  }

  std::string text(const std::string& key) { return get(key, std::string()); }

  std::string required_text(const std::string& key) {
    std::string value = text(key);
    if (value.empty()) refuse(key, "is missing");
    return value;
  }

  int count(const std::string& key, int fallback, int most) {
    auto value = get<double>(key, fallback);
    if (value < 0 || value > most || value != static_cast<int>(value))
      refuse(key, fmt::format("must be a whole number from 0 to {}", most));
    return static_cast<int>(value);
  }

  /// Null if it is absent.
  const Json& any(const std::string& key) {
    static const Json absent;
    known_.insert(key);
    return object_.contains(key) ? object_[key] : absent;
  }

  /// Refuses a later format than the first.
  void expect_first_format() {
    if (double format = get("format", 1.0); format != 1)
      refuse("format", fmt::format("is {}, but this release knows only format 1", format));
  }

  /// Refuses any key that was not asked for, since it is most likely a slip.
  void expect_no_others() const {
    for (const auto& [key, value] : object_.items()) {
      if (known_.contains(key)) continue;
      refuse(key, known_.empty()
                      ? "is unknown"
                      : fmt::format("is unknown; there are: {}", fmt::join(known_, ", ")));
    }
  }

  [[noreturn]] static void refuse(const std::string& key, const std::string& why) {
    throw std::invalid_argument(granule::files::in_quotes(key) + " " + why);
  }

 private:
  const Json& object_;
  std::set<std::string> known_;
};

}  // namespace app::manager
