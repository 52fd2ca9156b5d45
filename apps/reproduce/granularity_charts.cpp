#include "reproduce/granularity_charts.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>

namespace app::reproduce {
namespace {

using granule::Summary;
using Style = Series::Style;

Axis agents_axis(const Runs& runs) {
  std::vector<double> counts;
  counts.reserve(runs.size());
  for (const Result& run : runs) counts.push_back(run.summary.agents);
  return Axis::of_counts("agents", counts);
}

// Between whole tenths, so that the letters stand apart.
Axis granularity_axis(const char* name, const Runs& runs, const Measure& measure) {
  auto [least, most] =
      std::ranges::minmax(runs, {}, [&](const Result& run) { return measure(run.summary); });
  return {fmt::format("{} granularity", name), std::floor(10 * measure(least.summary)) / 10,
          std::floor(10 * measure(most.summary) + 1) / 10};
}

Runs largest_size(const Runs& runs) { return grouped(runs, &Trial::size).rbegin()->second; }

}  // namespace

const char* title_of(Method method) {
  if (method == Method::sample) return "sample sort";
  if (method == Method::tuned) return "tuned odd-even";
  return method == Method::quadratic ? "quadratic local sort" : "published odd-even";
}

std::string size_text(const Trial& trial) {
  if (trial.problem != Problem::integers)
    return fmt::format("{:g} MB", static_cast<double>(trial.size) / 1e6);
  return fmt::format("{}", fmt::group_digits(trial.size));
}

Chart paper_figure(const Runs& runs, int number) {
  const Trial& trial = runs.front().trial;
  const bool by_agents = number <= 2;
  const std::array<Measure, 4> x_values{&Summary::agents, &Summary::agents, &Summary::macro,
                                        &Summary::micro};
  Chart chart{
      fmt::format("Figure 4.{}.{}: experiment {}, {}", trial.problem == Problem::integers ? 3 : 4,
                  number, name_of(trial.problem), title_of(trial.method)),
      by_agents ? agents_axis(runs)
                : granularity_axis(number == 3 ? "macro" : "micro", runs, x_values.at(number - 1)),
      {number == 1 ? "speedup" : "efficiency", by_agents ? std::optional(0.0) : std::nullopt}};
  const auto sizes = grouped(runs, &Trial::size);
  for (int index = 0; const auto& [size, alike] : sizes) {
    Series& series = chart.series.emplace_back(Series{"", Style::letters});
    // Letters at one number of agents would hide each other, so they fan out around it.
    double sideways = by_agents ? (index + 0.5) / static_cast<double>(sizes.size()) - 0.5 : 0;
    std::string letter(1, static_cast<char>('a' + index++));
    for (const Result& run : alike) {
      double scale = number == 1 ? run.summary.ranks : 1;
      double x = x_values.at(number - 1)(run.summary);
      if (by_agents)
        x += sideways * (chart.x.logarithmic ? x / 3 : (*chart.x.to - *chart.x.from) / 7);
      Point& point = series.points.emplace_back(Point{x, scale * run.summary.efficiency(), letter});
      if (run.lowest_efficiency < run.highest_efficiency)
        point.spread = {scale * run.lowest_efficiency, scale * run.highest_efficiency};
    }
  }
  return chart;
}

std::string letters_text(const Runs& runs) {
  std::vector<std::string> entries;
  for (char letter = 'a'; const auto& [size, alike] : grouped(runs, &Trial::size)) {
    entries.push_back(fmt::format("{}\u00a0=\u00a0{}", letter++, size_text(alike.front().trial)));
  }
  return fmt::format("{}", fmt::join(entries, "; "));
}

Chart sort_times(const Runs& results, Problem problem) {
  const Runs published = largest_size(runs_of(results, problem, Method::published));
  Chart chart{fmt::format("Time to sort {} {}", size_text(published.front().trial),
                          problem == Problem::integers ? "integers" : "of text"),
              agents_axis(published),
              {"all time (s)", 0}};
  for (Method method : {Method::published, Method::tuned, Method::sample}) {
    Series& series = chart.series.emplace_back(Series{title_of(method), Style::line});
    for (const Result& run : largest_size(runs_of(results, problem, method))) {
      series.points.push_back({static_cast<double>(run.summary.agents), run.summary.all_time});
    }
  }
  return chart;
}

Chart kinds_of_problem(const Runs& results) {
  Chart chart = granularity_plane();
  auto add = [&](const char* name, Problem problem, Method method) {
    Series& series = chart.series.emplace_back(Series{name, Style::line});
    const Runs runs = largest_size(runs_of(results, problem, method));
    for (const Result& run : runs)
      series.points.push_back({run.summary.macro(), run.summary.micro()});
    series.points.back().label = std::to_string(runs.back().summary.agents);
  };
  for (Method method : {Method::published, Method::tuned, Method::sample})
    add(title_of(method), Problem::integers, method);
  add("heat equation", Problem::heat, Method::example);
  add("k-means", Problem::kmeans, Method::example);
  add("word count", Problem::word_count, Method::example);
  return chart;
}

}  // namespace app::reproduce
