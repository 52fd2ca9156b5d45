#pragma once

// Charts, drawn by gnuplot.

#include <optional>

#include "figures/html.hpp"

namespace app {

struct Point {
  double x;
  double y;
  /// Drawn at the point, or in place of it.
  std::string label = {};
  /// The lowest and the highest `y` that repeats gave.
  std::optional<std::pair<double, double>> spread = {};
};

struct Series {
  enum class Style {
    line,     ///< Dots, joined.
    dots,     ///< Dots, with their labels beside them.
    letters,  ///< Only the labels.
    guide,    ///< A faint line to compare with, labelled where a point has a label.
  };

  /// For the key, which leaves out a series with no name.
  std::string name;
  Style style;
  std::vector<Point> points = {};
};

struct Axis {
  std::string label;
  /// Left open, an end follows the data.
  std::optional<double> from = {};
  std::optional<double> to = {};
  bool logarithmic = false;
  /// Left empty, they are chosen for it.
  std::vector<double> ticks = {};

  /// With ticks at `counts`, unless they are too many, and some room at both ends.
  static Axis of_counts(std::string label, std::vector<double> counts);
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series = {};
};

/// A chart of macro against micro granularity, with curves of equal efficiency and no data yet.
Chart granularity_plane();

enum class ChartFormat { svg, pdf };

std::string draw(const Chart& chart, ChartFormat format);

/// `svg` as a part of a page.
Html figure(std::string_view svg, const Html& caption);

}  // namespace app
