#pragma once

#include "host/descriptors.hpp"

namespace app::host::inside {

/// Filters the system calls of this process and all that descend from it. Those that lead to a
/// connection wait for a ruling from whoever holds the returned descriptor: see `Gate`.
File install_filter();

}  // namespace app::host::inside
