#pragma once

// For each paper, the trials to run and what is made of their results.

#include "reproduce/arguments.hpp"
#include "reproduce/trial.hpp"

namespace app::reproduce {

/// `real_ranks` is 0 for a simulation. Throws `UsageError` if they are too few.
Sweep plan_granularity(const Arguments& arguments, int real_ranks);
Sweep plan_stream(const Arguments& arguments, int real_ranks);

/// Fills the folder, and returns a few lines for the terminal.
std::string publish_granularity(const Arguments& arguments, const std::vector<Result>& results,
                                int repeats);
std::string publish_stream(const Arguments& arguments, const std::vector<Result>& results);

}  // namespace app::reproduce
