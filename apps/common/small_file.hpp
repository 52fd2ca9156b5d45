#pragma once

#include <string>

namespace app {

/// All of a file, or of standard input for "-". Throws if it has more than `most_megabytes`.
std::string read_whole_file(const std::string& path, std::size_t most_megabytes);

/// Replaces the file whole.
void save_file(const std::string& path, std::string_view contents);

}  // namespace app
