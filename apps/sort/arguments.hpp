#pragma once

#include <granule/lines.hpp>
#include <optional>

#include "common/report_flag.hpp"

namespace app {

/// What the command line of `granule sort` asks for.
struct SortArguments {
  enum class Check { none, diagnose, quiet };

  granule::lines::Job job;
  granule::lines::Spread spread;
  std::optional<std::string> output;
  std::optional<std::string> input_list;  ///< --files0-from
  bool merge = false;
  Check check = Check::none;
  ReportFlag report;

  /// Whether it is neither a merge nor a check.
  bool sorts() const { return !merge && check == Check::none; }
};

/// Returns nothing if it has answered --help or --version. Throws `UsageError`.
std::optional<SortArguments> parse_sort_arguments(int argc, char** argv);

/// The bytes that `text` stands for after -S: "64M", "10%", or a number of KiB.
std::size_t parse_size(std::string_view text);

/// The names in the file `path`, each ended by a NUL.
std::vector<std::string> read_input_list(const std::string& path);

}  // namespace app
