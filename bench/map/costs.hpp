#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace bench {

/// The costs of `count` items. Heavy-tailed ones are the quantiles of a Pareto distribution of
/// shape 1.5, shuffled.
inline std::vector<double> costs(std::size_t count, double mean, bool heavy_tailed, unsigned seed) {
  std::vector<double> values(count, mean);
  if (!heavy_tailed) return values;
  for (std::size_t index = 0; index < count; ++index) {
    double above = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
    values[index] = mean / 3 * std::pow(above, -2.0 / 3);
  }
  std::ranges::shuffle(values, std::mt19937(seed));
  return values;
}

}  // namespace bench
