#pragma once

#include <filesystem>

#include "remote/session.hpp"

namespace app::remote {

/// Saves what the run has left in `folder`, and returns the paths. If any of them holds something
/// else already, throws before it saves one, unless it `may_replace` that.
std::vector<std::string> save_results(Session& session, const Json& run,
                                      const std::filesystem::path& folder, bool may_replace);

}  // namespace app::remote
