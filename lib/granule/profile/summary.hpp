#pragma once

#include <granule/measure/report.hpp>
#include <granule/profile/ledger.hpp>
#include <span>

namespace granule::profile {

/// The report of some or all ranks of a job, whose tallies are stopped and in the order of their
/// ranks. Its profile has yet to be told the program's name, and why it may be cut short.
Report summarize(std::span<const Tally> tallies, bool dedicated_host);

}  // namespace granule::profile
