#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "rank/job.hpp"

namespace app::rank {

/// From now on, if the process crashes or exits with a stage's code on the stack, `report` gets a
/// message that names the stage. The crash then takes its course.
void name_crashing_stages(const std::vector<JobStage>& stages,
                          std::function<void(std::string_view message)> report);

}  // namespace app::rank
