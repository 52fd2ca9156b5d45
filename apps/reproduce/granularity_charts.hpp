#pragma once

#include "figures/chart.hpp"
#include "reproduce/runs.hpp"

namespace app::reproduce {

/// Such as "sample sort".
const char* title_of(Method method);
/// Such as "50,000 integers" or "42 MB".
std::string size_text(const Trial& trial);

/// The paper's figure 4.3.`number` or 4.4.`number`, from the runs of one experiment and method.
Chart paper_figure(const Runs& runs, int number);
/// Which letter stands for which size.
std::string letters_text(const Runs& runs);

/// The time that each sort takes for an experiment's largest size.
Chart sort_times(const Runs& results, Problem problem);
/// The sorts and the examples, on the plane of macro and micro granularity.
Chart kinds_of_problem(const Runs& results);

}  // namespace app::reproduce
