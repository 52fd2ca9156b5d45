#pragma once

#include <span>
#include <string_view>

namespace app {

struct PageFile {
  /// As a browser asks for it, such as "/index.html".
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
};

/// The console's files, compiled in. There are none where it was switched off.
std::span<const PageFile> console_files();

}  // namespace app
