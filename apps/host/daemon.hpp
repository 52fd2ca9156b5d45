#pragma once

#include <stop_token>

#include "host/settings.hpp"

namespace app::host {

/// Serves the manager until `stop` is requested, and reconnects whenever it must. Throws only if it
/// cannot start, or the manager refuses its first attempt to join.
void run_daemon(Settings settings, const std::stop_token& stop);

}  // namespace app::host
