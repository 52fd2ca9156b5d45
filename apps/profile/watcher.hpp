#pragma once

#include "profile/reporting.hpp"

namespace app::profile {

/// Makes a ledger for the program that this process is about to become, and returns its path.
/// Starts a process that sleeps until that program has finalized or ended, and then sees to the
/// report.
///
/// The watcher is neither the program's child nor in its process group. So the program cannot wait
/// for it, and what kills the program spares it.
std::string start_watcher(const Request& request);

}  // namespace app::profile
