#pragma once

#include <granule/measure.hpp>

#include "figures/bars.hpp"

namespace app {

/// A cause of lost time, and its share of all ranks' time.
struct LossShare {
  Segment segment;
  const char* advice;
  double share;
};

/// With the efficiency, they add up to 1.
std::vector<LossShare> losses_of(const granule::Summary& report);
std::vector<LossShare> losses_of(const granule::Report& report);
std::vector<LossShare> losses_of(const granule::StreamReport& report);

/// A bar of work and losses for each labelled report.
template <class Kind>
Html loss_bars(const std::vector<std::pair<std::string, Kind>>& reports);

}  // namespace app
