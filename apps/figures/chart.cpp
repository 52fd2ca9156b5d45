#include "figures/chart.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "common/program.hpp"
#include "figures/palette.hpp"

namespace app {
namespace {

using Style = Series::Style;

// Between single quotes gnuplot expands nothing. The script has a command to a line.
std::string gnuplot_text(std::string_view text) {
  std::string quoted = "'";
  for (char character : text) {
    if (character == '\'') quoted += character;
    quoted += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
  }
  return quoted + '\'';
}

std::string axis_commands(char name, const Axis& axis) {
  auto bound = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : "*"; };
  std::string commands = fmt::format("set {0}label {1}\nset {0}range [{2}:{3}]\n", name,
                                     gnuplot_text(axis.label), bound(axis.from), bound(axis.to));
  if (axis.logarithmic) commands += fmt::format("set logscale {}\n", name);
  if (!axis.ticks.empty())
    commands += fmt::format("set {}tics ({})\n", name, fmt::join(axis.ticks, ", "));
  return commands;
}

// Collects a plot's data, labels and curves.
class Script {
 public:
  void add(const Series& series) {
    if (series.points.empty()) return;
    constexpr std::array colours{colour::blue,   colour::vermilion, colour::green, colour::purple,
                                 colour::orange, "#1c2430",         colour::sky};
    constexpr std::array markers{7, 5, 9, 13, 11, 6, 4};
    std::size_t turn = series.style == Style::guide ? 0 : coloured_++ % colours.size();
    const char* ink = series.style == Style::guide ? colour::grey : colours.at(turn);
    std::string data = add_points(series, ink);

    std::string with = fmt::format("points pointtype {} pointsize 0.6", markers.at(turn));
    if (series.style == Style::line) with = fmt::format("lines{} linewidth 1.5", with);
    if (series.style == Style::guide) with = "lines dashtype 2";
    if (series.style == Style::letters) with = "points pointtype -1";
    curves_.push_back(fmt::format("{} using 1:2 with {} linecolor '{}' title {}", data, with, ink,
                                  gnuplot_text(series.name)));
    if (std::ranges::any_of(series.points,
                            [](const Point& point) { return point.spread.has_value(); })) {
      curves_.push_back(fmt::format(
          "{} using 1:3:(0):($4-$3) with vectors nohead linecolor '{}' notitle", data, ink));
    }
  }

  std::string text() const {
    return fmt::format("{}plot {}\n", definitions_, fmt::join(curves_, ", "));
  }

 private:
  // Returns the name of the data block.
  std::string add_points(const Series& series, const char* ink) {
    std::string name = fmt::format("$data{}", curves_.size());
    definitions_ += name + " << END\n";
    for (const Point& point : series.points) {
      auto [lowest, highest] = point.spread.value_or(std::pair(point.y, point.y));
      definitions_ += fmt::format("{} {} {} {}\n", point.x, point.y, lowest, highest);
    }
    definitions_ += "END\n";
    const char* place =
        series.style == Style::letters ? "center" : "right offset -0.3,-0.5 font ',10'";
    for (const Point& point : series.points) {
      if (point.label.empty()) continue;
      definitions_ +=
          fmt::format("set label {} at {},{} {} front textcolor '{}'\n", gnuplot_text(point.label),
                      point.x, point.y, place, series.style == Style::guide ? "#566173" : ink);
    }
    return name;
  }

  std::string definitions_;
  std::vector<std::string> curves_;
  std::size_t coloured_ = 0;
};

}  // namespace

Axis Axis::of_counts(std::string label, std::vector<double> counts) {
  std::ranges::sort(counts);
  counts.erase(std::ranges::unique(counts).begin(), counts.end());
  double least = counts.front();
  double most = counts.back();
  constexpr std::size_t most_ticks = 12;
  if (counts.size() > most_ticks) counts.clear();
  if (most > 8 * least) return {std::move(label), least / 1.3, most * 1.3, true, counts};
  double margin = std::max((most - least) / 12, 0.25);
  return {std::move(label), least - margin, most + margin, false, counts};
}

Chart granularity_plane() {
  Chart chart{"Macro against micro granularity",
              {"macro granularity", 0, 1.04},
              {"micro granularity", 0, 1.04}};
  for (double efficiency : {0.25, 0.5, 0.75}) {
    Series& curve = chart.series.emplace_back(Series{"", Style::guide});
    constexpr int steps = 30;
    for (int step = 0; step <= steps; ++step) {
      double macro = efficiency + (1 - efficiency) * step / steps;
      curve.points.push_back(
          {macro, efficiency / macro, step == 0 ? two_decimals(efficiency) : ""});
    }
  }
  return chart;
}

std::string draw(const Chart& chart, ChartFormat format) {
  Script script;
  for (const Series& series : chart.series) script.add(series);
  const char* terminal = format == ChartFormat::svg
                             ? "svg size 500,420 dynamic font 'sans-serif,13' background 'white'"
                             : "pdfcairo size 5,4.2 font 'sans,13'";
  std::string commands =
      fmt::format(R"(set terminal {} noenhanced
set encoding utf8
set title {}
set border 3 linecolor '#566173'
set tics nomirror out scale 0.5
set grid linetype 1 linecolor '#e8ebf0'
set xlabel offset 0,0.6
set ylabel offset 0.8,0
set offsets graph 0.02, graph 0.02, graph 0.03, 0
set key below horizontal Left reverse samplen 1.5 height 0.7 font ',12'
{}{}{})",
                  terminal, gnuplot_text(chart.title), axis_commands('x', chart.x),
                  axis_commands('y', chart.y), script.text());
  return run_program({{"gnuplot", "--default-settings"}, commands}).output;
}

Html figure(std::string_view svg, const Html& caption) {
  svg.remove_prefix(svg.find("<svg"));
  return element("figure", Html::trusted(std::string(svg)) + element("figcaption", caption));
}

}  // namespace app
