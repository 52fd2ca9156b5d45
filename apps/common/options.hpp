#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace app {

/// One option of a command, for both its parser and its --help.
struct Option {
  char letter = 0;         ///< Its short form, or 0.
  std::string name;        ///< Its long form, or "".
  std::string value_name;  ///< Such as "FILE"; "" if it takes no value.
  std::string help;
  std::function<void(const std::string& value)> apply;
  bool value_is_optional = false;  ///< Then only --name=VALUE gives one; `apply` gets "" otherwise.
};

/// A command's interface. --help and --version are added to its options.
struct CommandLine {
  std::string usage;  ///< What --help prints above the options.
  std::vector<Option> options;
  std::string notes;                  ///< What it prints below them.
  bool operand_ends_options = false;  ///< For operands that are another program's command line.
};

/// Applies the options in `argv` in order, by GNU's rules, and returns the operands. Returns
/// nothing if it has answered --help or --version. Throws `UsageError`.
std::optional<std::vector<std::string>> parse(CommandLine command, int argc, char** argv);

/// The whole number in `text`. Throws a `UsageError` that names `option` unless it is in range.
int parse_integer(std::string_view option, std::string_view text, int lowest, int highest);

}  // namespace app
