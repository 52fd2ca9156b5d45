#include "common/options.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <granule/files/file.hpp>

#include "common/command.hpp"

namespace app {
namespace {

using granule::files::in_quotes;

/// getopt_long returns a short option's letter, and this plus a long option's index.
constexpr int first_long_code = 256;

std::string spelling(const Option& option) {
  std::string text = option.letter != 0 ? fmt::format("-{}", option.letter) : "  ";
  if (option.name.empty()) return text + " " + option.value_name;
  text += fmt::format("{} --{}", option.letter != 0 ? ',' : ' ', option.name);
  if (option.value_name.empty()) return text;
  return text +
         (option.value_is_optional ? "[=" + option.value_name + "]" : "=" + option.value_name);
}

std::string help_text(const CommandLine& command) {
  std::size_t width = 0;
  for (const Option& option : command.options) width = std::max(width, spelling(option).size());
  std::string text = command.usage + "\n\n";
  for (const Option& option : command.options) {
    text += fmt::format("  {:{}}  {}\n", spelling(option), width, option.help);
  }
  return command.notes.empty() ? text : text + "\n" + command.notes + "\n";
}

/// The options in the two forms that getopt_long reads.
struct GetoptTables {
  explicit GetoptTables(const CommandLine& command)
      : letters(command.operand_ends_options ? "+:" : ":") {
    for (int code = first_long_code; const Option& each : command.options) {
      int value = each.value_is_optional    ? optional_argument
                  : each.value_name.empty() ? no_argument
                                            : required_argument;
      if (each.letter != 0) letters += each.letter;
      if (each.letter != 0 && value == required_argument) letters += ':';
      if (!each.name.empty()) names.push_back({each.name.c_str(), value, nullptr, code});
      ++code;
    }
    names.emplace_back();
  }

  std::string letters;
  std::vector<option> names;
};

[[noreturn]] void refuse(int code, std::string_view word) {
  bool is_short = optopt != 0 && optopt < first_long_code;
  std::string name = is_short ? in_quotes(fmt::format("-{}", static_cast<char>(optopt)))
                              : in_quotes(word.substr(0, word.find('=')));
  if (code == ':') throw UsageError(fmt::format("option {} needs a value", name));
  if (optopt >= first_long_code) throw UsageError(fmt::format("option {} takes no value", name));
  throw UsageError(fmt::format("unknown {}option {}", is_short ? "" : "or ambiguous ", name));
}

}  // namespace

std::optional<std::vector<std::string>> parse(CommandLine command, int argc, char** argv) {
  std::string answer;
  auto& options = command.options;
  options.push_back(
      {0, "help", "", "print this help", [&](auto&) { answer = help_text(command); }});
  options.push_back(
      {0, "version", "", "print the version", [&](auto&) { answer = version_text(); }});

  GetoptTables tables(command);
  optind = 0;
  while (answer.empty()) {
    int code = getopt_long(argc, argv, tables.letters.c_str(), tables.names.data(), nullptr);
    if (code == -1) return std::vector<std::string>(argv + optind, argv + argc);
    if (code == ':' || code == '?') refuse(code, argv[optind - 1]);
    const Option& option = code >= first_long_code
                               ? options[code - first_long_code]
                               : *std::ranges::find(options, code, &Option::letter);
    option.apply(optarg != nullptr ? optarg : "");
  }
  if (speaks_for_job()) granule::files::File::standard_output().write(answer);
  return std::nullopt;
}

int parse_integer(std::string_view option, std::string_view text, int lowest, int highest) {
  int value = 0;
  const char* end = text.data() + text.size();
  auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || value < lowest || value > highest) {
    throw UsageError(fmt::format("{} takes a whole number from {} to {}, not {}", option, lowest,
                                 highest, in_quotes(text)));
  }
  return value;
}

}  // namespace app
