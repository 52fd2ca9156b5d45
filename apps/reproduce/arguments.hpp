#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace app::reproduce {

enum class Paper { granularity, stream };

struct Arguments {
  Paper paper = Paper::granularity;
  std::string folder;
  bool simulate = false;
  bool quick = false;
  std::string platform_path;
  std::string input_path;
  /// These are empty, or 0, unless the user chose.
  std::vector<int> agents;
  std::vector<int> sizes;
  std::vector<int> text_sizes;
  int repeats = 0;
};

/// Returns nothing if it has answered --help or --version. Throws `UsageError`.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace app::reproduce
