#pragma once

namespace bench {

/// Adds the cases that run on any number of ranks.
void add_pipelines();

}  // namespace bench
