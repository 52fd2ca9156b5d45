#pragma once

// What `granule sort` does alike in one process and on the ranks of a job.

#include "common/progress.hpp"
#include "sort/arguments.hpp"

namespace app {

inline constexpr const char* sort_name = "granule sort";

/// Reads the list of inputs, if there is one, and checks that the report can be saved.
void prepare(SortArguments& arguments);

/// Has the job show its progress on `bar`.
void show_progress(SortArguments& arguments, ProgressBar& bar);

/// Prints or saves the report, if the user asked for it.
void deliver(const granule::Report& report, const SortArguments& arguments);

/// Sorts, merges or checks in this process. Returns the exit status.
int run_alone(SortArguments& arguments);

}  // namespace app
