#pragma once

// The manager's answers as people read them. Nothing in them can command the terminal.

#include <string>

#include "grid/json.hpp"

namespace app::remote {

using grid::Json;

/// `text` and a line end.
std::string as_line(const std::string& text);

std::string hosts_text(const Json& hosts);
std::string palette_text(const Json& stages, const Json& data);
std::string runs_text(const Json& runs);
/// Such as "run 3 (paint): failed: ...", with no line end.
std::string run_headline(const Json& run);
std::string run_text(const Json& run);
std::string report_text(const Json& report);
std::string log_text(const Json& lines);

}  // namespace app::remote
