#pragma once

#include <granule/measure.hpp>

#include "figures/html.hpp"

namespace app {

template <class Kind>
struct Named {
  std::string name;
  Kind report;
};

/// Where one run's time went, what limits it, and what to try.
Html section(const granule::Report& report);
Html section(const granule::StreamReport& report);

/// How two or more runs of a kind scale.
Html series_section(std::vector<Named<granule::Report>> runs);
Html series_section(std::vector<Named<granule::StreamReport>> runs);

}  // namespace app
