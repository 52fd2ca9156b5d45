#pragma once

#include "reproduce/trial.hpp"

namespace app::reproduce {

/// Runs the sweep under smpirun, and calls `finished` after each trial. `platform` is the text of a
/// SimGrid platform file, or empty for the papers' own machines.
std::vector<Result> simulate(const Sweep& sweep, const std::string& platform,
                             const Finished& finished);

}  // namespace app::reproduce
