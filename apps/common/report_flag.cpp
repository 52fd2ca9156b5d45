#include "common/report_flag.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <granule/files.hpp>

#include "common/small_file.hpp"

namespace app {
namespace {

std::string as_lines(std::string_view text) {
  return fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n");
}

}  // namespace

Option ReportFlag::option() {
  return {.name = "report",
          .value_name = "FILE",
          .help = "say where the time went, or save that as JSON",
          .apply =
              [this](const std::string& path) {
                if (path.empty()) print_ = true;
                if (!path.empty()) path_ = path;
              },
          .value_is_optional = true};
}

void ReportFlag::check() const {
  std::error_code ignored;
  // Opening a pipe and closing it again would end its reader.
  if (path_.empty() || std::filesystem::is_fifo(path_, ignored)) return;
  granule::files::Replacement trial(path_);
}

void ReportFlag::deliver(std::string_view text, std::string_view json) const {
  // Unlike fmt::print, it does not throw if nobody reads any more, so the file is still saved.
  if (print_) std::fputs(as_lines(text).c_str(), stderr);
  if (!path_.empty()) save_file(path_, as_lines(json));
}

}  // namespace app
