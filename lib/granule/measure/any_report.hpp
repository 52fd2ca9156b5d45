#pragma once

#include <granule/measure/report.hpp>
#include <granule/measure/stream_report.hpp>
#include <variant>

namespace granule {

/// A run's report or a pipeline's.
using AnyReport = std::variant<Report, StreamReport>;

/// Reads a report of any kind that this release or an earlier one saved. Throws `Error` otherwise.
AnyReport any_report_from_json(std::string_view json);

}  // namespace granule
