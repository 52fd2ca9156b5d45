#pragma once

#include <fmt/format.h>

#include <string>
#include <type_traits>

namespace granule::measure {

/// One line of CSV, which also knows the header that goes with it.
class CsvLine {
 public:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(std::string_view column, Number value) {
    append(column, fmt::format("{}", value));
  }
  /// Text stays text: it is quoted if need be, and a leading `'` keeps it from being a formula.
  void add(std::string_view column, std::string_view text);

  /// Both end in a newline.
  std::string header() const { return header_ + '\n'; }
  std::string values() const { return values_ + '\n'; }

 private:
  void append(std::string_view column, std::string_view field);

  std::string header_;
  std::string values_;
};

}  // namespace granule::measure
