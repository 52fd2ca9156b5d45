#pragma once

#include "figures/html.hpp"

namespace app {

struct Segment {
  const char* name;
  const char* colour;
};

struct Bar {
  /// A lone bar may have none.
  std::string label;
  /// One for each segment, as a fraction of the full width.
  std::vector<double> shares;
};

/// Stacked bars, and their legend.
Html bars(const std::vector<Segment>& segments, const std::vector<Bar>& rows);

}  // namespace app
