#include <algorithm>
#include <map>

#include "figures/chart.hpp"
#include "figures/losses.hpp"
#include "report/sections.hpp"

namespace app {
namespace {

using granule::measure::format_count;
using granule::measure::format_percent;
using granule::measure::format_seconds;
using Style = Series::Style;

// More ranks pay if they gain at least this much.
constexpr double worthwhile_gain = 1.05;

// Of several runs on as many ranks, the one with the median time stands for all.
template <class Kind>
std::vector<Kind> one_for_each_count(const std::vector<Named<Kind>>& runs) {
  std::map<int, std::multimap<double, const Kind*>> by_ranks;
  for (const auto& [name, report] : runs) by_ranks[report.ranks].emplace(report.all_time, &report);
  std::vector<Kind> typical;
  typical.reserve(by_ranks.size());
  for (const auto& [ranks, alike] : by_ranks)
    typical.push_back(*std::next(alike.begin(), alike.size() / 2)->second);
  return typical;
}

// The first run that no later one beats by a worthwhile gain.
template <class Kind>
const Kind& last_that_pays(const std::vector<Kind>& runs, auto merit) {
  return *std::ranges::find_if(runs, [&](const Kind& run) {
    auto beats_it = [&](const Kind& other) {
      return other.ranks > run.ranks && merit(other) >= worthwhile_gain * merit(run);
    };
    return std::ranges::none_of(runs, beats_it);
  });
}

template <class Kind>
std::string where_ranks_stop_paying(const std::vector<Kind>& runs) {
  const Kind& by_time = last_that_pays(runs, [](const Kind& run) { return 1 / run.all_time; });
  const Kind& by_speedup = last_that_pays(runs, [](const Kind& run) { return run.speedup(); });
  if (&by_time == &runs.back()) {
    return fmt::format("More ranks still paid at {}, the most that were tried.", by_time.ranks);
  }
  std::string text =
      fmt::format("More ranks stopped paying past {}: no run with more was 5% faster than its {}.",
                  format_count(by_time.ranks, "rank"), format_seconds(by_time.all_time));
  if (by_speedup.ranks <= by_time.ranks) return text;
  return text + fmt::format(
                    " The work grew from {} to {}, however. If that is because the job grew, they "
                    "paid up to {} ranks.",
                    format_seconds(by_time.single_time()), format_seconds(by_speedup.single_time()),
                    by_speedup.ranks);
}

template <class Kind>
std::string fastest_growing_loss(const Kind& fewest, const Kind& most) {
  auto before = losses_of(fewest);
  auto after = losses_of(most);
  auto growth = [&](std::size_t index) { return after[index].share - before[index].share; };
  std::size_t worst = 0;
  for (std::size_t index = 1; index < after.size(); ++index) {
    if (growth(index) > growth(worst)) worst = index;
  }
  if (growth(worst) < 0.001) return "No loss grows with the ranks.";
  return fmt::format("The loss that grows fastest is {}: from {} of the time on {} to {} on {}. {}",
                     after[worst].segment.name, format_percent(before[worst].share),
                     format_count(fewest.ranks, "rank"), format_percent(after[worst].share),
                     most.ranks, after[worst].advice);
}

template <class Kind>
Html scaling_findings(const std::vector<Kind>& typical) {
  if (typical.size() == 1) {
    return element("p", "These runs all have as many ranks, so they say nothing of scaling.",
                   "finding");
  }
  return element("p", where_ranks_stop_paying(typical), "finding") +
         element("p", fastest_growing_loss(typical.front(), typical.back()), "finding");
}

// Joins the typical runs by a line, and draws all runs as dots if there are more.
template <class Kind>
Chart against_ranks(const char* title, Axis axis, const std::vector<Named<Kind>>& runs,
                    const std::vector<Kind>& typical, auto measure) {
  std::vector<double> counts;
  Series line{runs.size() > typical.size() ? "median" : "", Style::line};
  for (const Kind& report : typical) {
    line.points.push_back({counts.emplace_back(report.ranks), measure(report)});
  }
  Series dots{"each run", Style::dots};
  for (const auto& [name, report] : runs)
    dots.points.push_back({static_cast<double>(report.ranks), measure(report)});
  Chart chart{title, Axis::of_counts("ranks", counts), std::move(axis), {line}};
  if (runs.size() > typical.size()) chart.series.push_back(dots);
  return chart;
}

template <class Kind>
Html scaling_charts(const std::vector<Named<Kind>>& runs, const std::vector<Kind>& typical) {
  auto show = [](const Chart& chart, const char* caption) {
    return figure(draw(chart, ChartFormat::svg), Html(caption));
  };
  Chart speedup = against_ranks("Speedup against ranks", {"speedup", 0}, runs, typical,
                                [](const Kind& run) { return run.speedup(); });
  Series& ideal = speedup.series.emplace_back(Series{"ideal", Style::guide});
  for (const Point& point : speedup.series[0].points) ideal.points.push_back({point.x, point.x});
  if (speedup.x.logarithmic) speedup.y = {.label = "speedup", .logarithmic = true};
  Chart efficiency = against_ranks("Efficiency against ranks", {"efficiency", 0, 1.04}, runs,
                                   typical, [](const Kind& run) { return run.efficiency(); });
  Html figures = show(speedup, "The work of all ranks together, divided by the time of the run.") +
                 show(efficiency, "The share of the ranks' time that was work.");

  if constexpr (std::is_same_v<Kind, granule::Report>) {
    Chart plane = granularity_plane();
    Series& dots = plane.series.emplace_back(Series{"", Style::dots});
    for (const auto& [name, report] : runs)
      dots.points.push_back({report.macro(), report.micro(), std::to_string(report.ranks)});
    figures +=
        show(plane,
             "Each run is marked with its ranks. To the left, distributing and gathering cost "
             "more; lower down, the agents' talk does. The curves join equal efficiencies.");
  }
  return element("div", figures, {{"class", "figures"}});
}

template <class Kind>
Html compare(std::vector<Named<Kind>> runs) {
  std::ranges::sort(runs, {},
                    [](const Named<Kind>& run) { return std::tie(run.report.ranks, run.name); });
  const std::vector<Kind> typical = one_for_each_count(runs);
  std::vector<Cells> cells{{"report", "ranks", "all time", "speedup", "efficiency"}};
  std::vector<std::pair<std::string, Kind>> labelled;
  for (const auto& [name, report] : runs) {
    cells.push_back({name, std::to_string(report.ranks), format_seconds(report.all_time),
                     two_decimals(report.speedup()), two_decimals(report.efficiency())});
    labelled.emplace_back(typical.size() == runs.size() ? format_count(report.ranks, "rank") : name,
                          report);
  }
  return scaling_findings(typical) + table(cells, "<>>>>") + element("h3", "Where the time went") +
         loss_bars(labelled) + scaling_charts(runs, typical);
}

}  // namespace

Html series_section(std::vector<Named<granule::Report>> runs) { return compare(std::move(runs)); }

Html series_section(std::vector<Named<granule::StreamReport>> runs) {
  return compare(std::move(runs));
}

}  // namespace app
