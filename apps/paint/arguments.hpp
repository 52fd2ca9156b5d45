#pragma once

#include <granule/video/oil_paint.hpp>
#include <granule/video/reader.hpp>
#include <granule/video/writer.hpp>
#include <optional>
#include <string>

#include "common/report_flag.hpp"

namespace app {

/// What the user asked of `granule paint`.
struct PaintArguments {
  std::string input;
  std::optional<std::string> output;
  bool show = false;
  int radius = granule::video::OilPaint::default_radius;
  int ratio = granule::video::OilPaint::default_ratio;
  granule::video::ReadOptions reading;
  granule::video::WriteOptions writing;
  ReportFlag report;
};

/// Returns nothing if it has answered --help or --version. Throws `UsageError`.
std::optional<PaintArguments> parse_paint_arguments(int argc, char** argv);

}  // namespace app
