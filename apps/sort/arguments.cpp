#include "sort/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <granule/lines/input.hpp>
#include <granule/lines/merge.hpp>
#include <limits>

#include "common/command.hpp"

namespace app {
namespace {

namespace lines = granule::lines;
using granule::files::in_quotes;
using Check = SortArguments::Check;

constexpr const char* usage =
    "Usage: [mpirun ...] granule sort [OPTION...] [FILE...]\n"
    "Sorts the lines of the files, byte for byte as LC_ALL=C sort does.\n"
    "With no FILE, or with -, it reads standard input.";

constexpr const char* notes =
    "KEY is F[.C][OPTS][,F[.C][OPTS]]: from character C of field F, both counted from 1, to the\n"
    "second position or else the end of the line. OPTS are letters from bdfghiMnrV.\n"
    "SIZE is in KiB, or ends in b, K, M, G, T or % (of the machine's memory).\n"
    "The exit status is 0, or 1 if a check finds disorder, or 2 on an error.";

/// Sets something that may be given twice only with the same value.
template <class T>
void set_once(std::optional<T>& setting, const T& value, std::string_view option) {
  if (setting && *setting != value) {
    throw UsageError(fmt::format("{} was given twice, with different values", option));
  }
  setting = value;
}

char parse_separator(const std::string& text) {
  if (text == "\\0") return '\0';
  if (text.size() != 1) throw UsageError("-t takes one byte, not " + in_quotes(text));
  return text[0];
}

Check parse_check(std::string_view word) {
  auto abbreviates = [&](std::string_view whole) { return whole.starts_with(word); };
  if (abbreviates("diagnose-first")) return Check::diagnose;
  if (abbreviates("quiet") || abbreviates("silent")) return Check::quiet;
  throw UsageError("--check takes diagnose-first, quiet or silent, not " + in_quotes(word));
}

lines::Algorithm parse_algorithm(std::string_view name) {
  if (name == "sample") return lines::Algorithm::sample;
  if (name == "odd-even") return lines::Algorithm::odd_even;
  throw UsageError("--algorithm takes sample or odd-even, not " + in_quotes(name));
}

void set_check(SortArguments& arguments, Check check) {
  if (arguments.check != Check::none && arguments.check != check) {
    throw UsageError("options '-cC' are incompatible");
  }
  arguments.check = check;
}

Option flag(char letter, const char* name, const char* help, bool& setting) {
  return {letter, name, "", help, [&setting](auto&) { setting = true; }};
}

std::vector<Option> ordering_options(lines::Ordering& ordering) {
  auto modifier = [&](char letter, const char* name, const char* help) -> Option {
    return {letter, name, "", help, [&ordering, letter](auto&) { ordering.modifiers.set(letter); }};
  };
  return {
      modifier('b', "ignore-leading-blanks", "skip the blanks that begin a key"),
      modifier('d', "dictionary-order", "compare only blanks, letters and digits"),
      modifier('f', "ignore-case", "compare lower case as upper case"),
      modifier('g', "general-numeric-sort", "compare floating-point numbers, such as 1e-3"),
      modifier('h', "human-numeric-sort", "compare sizes, such as 2K and 1G"),
      modifier('i', "ignore-nonprinting", "compare only printable characters"),
      modifier('M', "month-sort", "compare months, JAN to DEC"),
      modifier('n', "numeric-sort", "compare decimal numbers of any length"),
      modifier('r', "reverse", "reverse the order"),
      modifier('V', "version-sort", "compare version numbers within text"),
      {'k', "key", "KEY", "sort by KEY; later keys break ties",
       [&](auto& text) { ordering.keys.push_back(lines::parse_key(text)); }},
      {'t', "field-separator", "BYTE", "end fields at BYTE, not where blanks begin",
       [&](auto& text) { set_once(ordering.separator, parse_separator(text), "-t"); }},
      flag('s', "stable", "keep lines with equal keys in order", ordering.stable),
      flag('u', "unique", "keep only the first of lines with equal keys", ordering.unique),
      {'z', "zero-terminated", "", "end lines with NUL", [&](auto&) { ordering.delimiter = '\0'; }},
  };
}

std::vector<Option> job_options(SortArguments& arguments) {
  lines::Job& job = arguments.job;
  return {
      {'c', "check", "HOW", "only check the order, and name the first line out of it",
       [&](auto& word) { set_check(arguments, parse_check(word)); }, true},
      {'C', "", "", "check in silence, as does --check=quiet",
       [&](auto&) { set_check(arguments, Check::quiet); }},
      flag('m', "merge", "merge files that are already sorted", arguments.merge),
      {'o', "output", "FILE", "replace FILE with the result, if all goes well",
       [&](auto& path) { set_once(arguments.output, path, "-o"); }},
      {0, "files0-from", "FILE", "sort the files that FILE names, each ended by NUL",
       [&](auto& path) { arguments.input_list = path; }},
      {'S', "buffer-size", "SIZE", "keep each rank's memory within SIZE",
       [&](auto& text) {
         // With less than this, the passes would multiply and save nothing that matters.
         constexpr std::size_t least = std::size_t{4} << 20;
         job.memory = std::max({job.memory, parse_size(text), least});
       }},
      {'T', "temporary-directory", "DIR", "put temporary files in DIR; several take turns",
       [&](auto& path) { job.temporary_folders.push_back(path); }},
      {0, "parallel", "N", "use at most N threads on each rank",
       [&](auto& text) {
         job.threads = parse_integer("--parallel", text, 1, std::numeric_limits<int>::max());
       }},
  };
}

std::vector<Option> rank_options(SortArguments& arguments) {
  lines::Spread& spread = arguments.spread;
  return {
      {0, "algorithm", "NAME", "across ranks, use sample (the default) or odd-even sort",
       [&](auto& name) { spread.algorithm = parse_algorithm(name); }},
      flag(0, "dedicated-host", "rank 0 only distributes and gathers", spread.dedicated_host),
      flag(0, "shared-files", "other machines open the files themselves", spread.shared_files),
      arguments.report.option(),
  };
}

void check_combination(const SortArguments& arguments) {
  const std::vector<std::string>& inputs = arguments.job.inputs;
  if (arguments.input_list && !inputs.empty()) {
    throw UsageError(fmt::format("--files0-from excludes the operand {}", in_quotes(inputs[0])));
  }
  if (arguments.check != Check::none && arguments.output) {
    throw UsageError("a check writes nothing, so it excludes -o");
  }
  if (!arguments.sorts() && arguments.report.wanted()) {
    throw UsageError("--report is for sorting, so it excludes -c, -C and -m");
  }
}

}  // namespace

std::optional<SortArguments> parse_sort_arguments(int argc, char** argv) {
  SortArguments arguments;
  std::vector<Option> options = ordering_options(arguments.job.ordering);
  std::ranges::move(job_options(arguments), std::back_inserter(options));
  std::ranges::move(rank_options(arguments), std::back_inserter(options));
  auto operands = parse({usage, std::move(options), notes}, argc, argv);
  if (!operands) return std::nullopt;
  arguments.job.inputs = std::move(*operands);
  check_combination(arguments);
  if (arguments.job.inputs.empty()) arguments.job.inputs = {"-"};
  return arguments;
}

std::size_t parse_size(std::string_view text) {
  std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  if (rest.starts_with('+')) rest.remove_prefix(1);
  std::size_t count = 0;
  auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), count);
  std::string_view unit = rest.substr(stop - rest.data());

  std::size_t power = std::string_view::npos;
  if (unit.empty()) power = 1;
  if (unit.size() == 1) {
    power = std::min(std::string_view("bKMGTPE").find(unit), std::string_view("bkmgt").find(unit));
  }
  if (error == std::errc::invalid_argument || (power == std::string_view::npos && unit != "%")) {
    throw UsageError("-S takes a size such as 64M or 10%, not " + in_quotes(text));
  }
  std::size_t factor =
      unit == "%" ? lines::physical_memory() / 100 : std::size_t{1} << (10 * power);
  if (error != std::errc{} || count > std::numeric_limits<std::size_t>::max() / factor) {
    throw UsageError(fmt::format("-S {} is too large", in_quotes(text)));
  }
  return count * factor;
}

std::vector<std::string> read_input_list(const std::string& path) {
  lines::Order order({.delimiter = '\0'});
  std::vector<std::string> names;
  for (lines::LineReader list(order, lines::open_input(path), 1 << 16); list.advance();) {
    const std::string& name = names.emplace_back(list.current().line);
    if (name.empty() || name == "-") {
      throw std::runtime_error(fmt::format("name {} in {} is {}, which is not a file", names.size(),
                                           in_quotes(path), in_quotes(name)));
    }
  }
  if (names.empty()) throw std::runtime_error(in_quotes(path) + " names no files");
  return names;
}

}  // namespace app
