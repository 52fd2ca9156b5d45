#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace granule::plugin {

/// Data that the user names by its URL. The stage gets the path of a copy on its own host.
struct InputFile {
  std::string path;
};

/// A file that the user names, the stage writes at `path`, and the manager keeps. A name such as
/// "frame%04d.png" stands for all the files that have a number in that place.
struct OutputFile {
  std::string path;
};

/// A parameter's value. That of a file is its path.
using Value = std::variant<bool, std::int64_t, double, std::string>;
/// By the parameters' names.
using Values = std::map<std::string, Value>;

/// One thing that the user of a stage may set.
struct Parameter {
  /// As the manifest names them.
  enum class Type : std::uint8_t { integer, number, boolean, text, input, output };

  /// Both limits are allowed.
  Parameter& between(double least, double most) { return at_least(least).at_most(most); }
  /// Refuses lower values.
  Parameter& at_least(double least) {
    min = least;
    return *this;
  }
  /// Refuses higher values.
  Parameter& at_most(double most) {
    max = most;
    return *this;
  }
  /// Takes the default away, so that the user must give a value.
  Parameter& required() {
    default_value.reset();
    return *this;
  }

  std::string name;
  std::string help;
  Type type;
  /// Nothing if the user must give a value.
  std::optional<Value> default_value;
  /// Sets the stage's variable to a value of the right type.
  std::function<void(const Value&)> store;
  /// What that variable can hold, if it is a number.
  double lowest = 0;
  double highest = 0;
  /// The author's limits.
  std::optional<double> min;
  std::optional<double> max;
};

/// The parameters of a stage, each tied to one of its variables.
class Parameters {
 public:
  /// Lets the user set `variable`: a number, a `bool`, a `std::string`, an `InputFile` or an
  /// `OutputFile`. Its present value is the default, but a file with no path is required.
  template <class T>
  Parameter& add(std::string name, T& variable, std::string help = {}) {
    using enum Parameter::Type;
    Parameter& added = all_.emplace_back(Parameter{std::move(name), std::move(help)});
    if constexpr (std::same_as<T, bool>) {
      tie<bool>(added, boolean, variable);
    } else if constexpr (std::integral<T>) {
      tie<std::int64_t>(added, integer, variable);
      if (std::unsigned_integral<T>) added.min = 0;
    } else if constexpr (std::floating_point<T>) {
      tie<double>(added, number, variable);
    } else if constexpr (std::same_as<T, InputFile> || std::same_as<T, OutputFile>) {
      tie<std::string>(added, std::same_as<T, InputFile> ? input : output, variable.path);
      if (variable.path.empty()) added.required();
    } else {
      static_assert(
          std::same_as<T, std::string>,
          "A parameter is a number, a bool, a std::string, an InputFile or an OutputFile.");
      tie<std::string>(added, text, variable);
    }
    return added;
  }

  /// In the order in which they were added.
  const std::deque<Parameter>& all() const { return all_; }

  /// Throws `Error` if two have one name, or a default breaks its own limits.
  void check() const;
  /// Sets the variables, with output files in the folder `outputs`. Throws `Error` for a value that
  /// is missing, unknown or unfit.
  void set(const Values& values, const std::string& outputs) const;

 private:
  template <class Stored, class T>
  static void tie(Parameter& parameter, Parameter::Type type, T& variable) {
    parameter.type = type;
    parameter.default_value = static_cast<Stored>(variable);
    parameter.store = [&variable](const Value& value) {
      variable = static_cast<T>(std::get<Stored>(value));
    };
    if constexpr (std::is_arithmetic_v<T>) {
      parameter.lowest = static_cast<double>(std::numeric_limits<T>::lowest());
      parameter.highest = static_cast<double>(std::numeric_limits<T>::max());
    }
  }

  std::deque<Parameter> all_;
};

}  // namespace granule::plugin
