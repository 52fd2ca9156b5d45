#pragma once

// The parts of a report's text that only a profile has. Pages show them too.

#include <granule/measure/report.hpp>

namespace granule::measure {

/// The mean over the agents of a profiled report.
double possible_waiting_time(const Report& report);

/// A sentence on the time between failed polls, or "" if there is too little to matter.
std::string polling_remark(const Report& report);

/// A header, and a row for each of the `most` costliest calls.
std::vector<Cells> call_cells(const Report& report, std::size_t most);

}  // namespace granule::measure
