#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <granule/core/error.hpp>
#include <granule/files/file.hpp>
#include <granule/plugin/parameters.hpp>

namespace granule::plugin {
namespace {

using files::in_quotes;
using Type = Parameter::Type;

[[noreturn]] void refuse(const Parameter& parameter, std::string_view why) {
  throw Error(fmt::format("the parameter {} {}", in_quotes(parameter.name), why));
}

Value as_number(const Parameter& parameter, const Value& value) {
  const auto* whole = std::get_if<std::int64_t>(&value);
  if (whole == nullptr && !std::holds_alternative<double>(value)) {
    refuse(parameter, "must be a number");
  }
  double number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
  double least = std::max(parameter.min.value_or(parameter.lowest), parameter.lowest);
  double most = std::min(parameter.max.value_or(parameter.highest), parameter.highest);
  if (number < least) refuse(parameter, fmt::format("must be at least {}, not {}", least, number));
  if (number > most) refuse(parameter, fmt::format("must be at most {}, not {}", most, number));

  if (parameter.type == Type::number) return number;
  if (whole != nullptr) return *whole;
  if (number != std::trunc(number) || std::abs(number) >= 0x1p63) {
    refuse(parameter, fmt::format("must be an integer, not {}", number));
  }
  return static_cast<std::int64_t>(number);
}

// The value as the parameter stores it.
Value fitted(const Parameter& parameter, const Value& value) {
  if (parameter.type == Type::integer || parameter.type == Type::number) {
    return as_number(parameter, value);
  }
  if (parameter.type == Type::boolean) {
    if (!std::holds_alternative<bool>(value)) refuse(parameter, "must be true or false");
  } else if (!std::holds_alternative<std::string>(value)) {
    refuse(parameter, "must be text");
  }
  return value;
}

}  // namespace

void Parameters::check() const {
  for (const Parameter& parameter : all_) {
    if (parameter.name.empty()) throw Error("a parameter has no name");
    if (std::ranges::count(all_, parameter.name, &Parameter::name) > 1) {
      refuse(parameter, "is declared twice");
    }
    if (parameter.default_value) fitted(parameter, *parameter.default_value);
  }
}

void Parameters::set(const Values& values, const std::string& outputs) const {
  for (const auto& [name, value] : values) {
    if (std::ranges::count(all_, name, &Parameter::name) == 0) {
      throw Error("there is no parameter " + in_quotes(name));
    }
  }
  for (const Parameter& parameter : all_) {
    auto given = values.find(parameter.name);
    if (given == values.end() && !parameter.default_value) refuse(parameter, "needs a value");
    Value value =
        fitted(parameter, given != values.end() ? given->second : *parameter.default_value);
    if (parameter.type == Type::output) value = outputs + '/' + std::get<std::string>(value);
    parameter.store(value);
  }
}

}  // namespace granule::plugin
