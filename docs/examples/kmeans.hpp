#pragma once

#include <complex>
#include <granule/model.hpp>
#include <random>

namespace kmeans {

using Point = std::complex<double>;

inline std::vector<Point> clouds(int count) {
  const std::array<Point, 3> centres{{{0, 0}, {5, 1}, {2, 6}}};
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  std::vector<Point> points(count);
  for (int index = 0; index < count; ++index) {
    points[index] = centres[index % 3] + Point{noise(random), noise(random)};
  }
  return points;
}

inline int nearest(const std::vector<Point>& centres, Point point) {
  auto distance = [&](Point centre) { return std::norm(centre - point); };
  return static_cast<int>(std::ranges::min_element(centres, {}, distance) - centres.begin());
}

// Moves `centres` until no point changes its label. They end the same on every agent.
inline std::vector<int> cluster(granule::Agent& agent, const std::vector<Point>& points,
                                std::vector<Point>& centres) {
  std::vector<int> labels(points.size(), -1);
  for (bool changed = true; agent.all_reduce(changed, std::logical_or{});) {
    changed = false;
    std::vector<Point> sums(centres.size());
    std::vector<double> counts(centres.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
      int label = nearest(centres, points[index]);
      changed |= std::exchange(labels[index], label) != label;
      sums[label] += points[index];
      ++counts[label];
    }
    // For simulations only.
    granule::platform::charge(10.0 * static_cast<double>(points.size() * (centres.size() + 1)));
    sums = agent.all_reduce(sums, std::plus{});
    counts = agent.all_reduce(counts, std::plus{});
    for (std::size_t label = 0; label < centres.size(); ++label) {
      if (counts[label] > 0) centres[label] = sums[label] / counts[label];
    }
  }
  return labels;
}

}  // namespace kmeans
