#pragma once

#include <string>

namespace granule::profile {

/// Those who use a folder of ledgers share a lock on it, which ends with them however they end.
/// Removes the folder if it is this user's, and nobody holds that lock.
void remove_if_abandoned(const std::string& folder);

}  // namespace granule::profile
