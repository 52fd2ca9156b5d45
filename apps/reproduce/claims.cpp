#include "reproduce/claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

namespace app::reproduce {
namespace {

using granule::Summary;

// The paper puts no numbers to its words, so these do.
constexpr double high = 0.7;
constexpr double little = 0.1;

const Measure efficiency = &Summary::efficiency;

std::vector<double> mean_efficiency_by_agents(const Runs& runs) {
  std::vector<double> means;
  for (const auto& [ranks, alike] : grouped(runs, &Trial::ranks))
    means.push_back(mean(alike, efficiency));
  return means;
}

double covariance(const Runs& runs, const Measure& x, const Measure& y) {
  double x_mean = mean(runs, x);
  double y_mean = mean(runs, y);
  return mean(runs, [&](const Summary& run) { return (x(run) - x_mean) * (y(run) - y_mean); });
}

// The root mean square distance of each size's efficiencies from a straight line through them.
double scatter(const Runs& runs) {
  const Measure agents = &Summary::agents;
  double sum = 0;
  auto sizes = grouped(runs, &Trial::size);
  for (const auto& [size, series] : sizes) {
    double explained =
        std::pow(covariance(series, agents, efficiency), 2) / covariance(series, agents, agents);
    sum += std::max(covariance(series, efficiency, efficiency) - explained, 0.0);
  }
  return std::sqrt(sum / static_cast<double>(sizes.size()));
}

std::optional<bool> if_enough(bool enough, bool met) {
  return enough ? std::optional(met) : std::nullopt;
}

Claim high_and_falling(const Runs& first) {
  auto count = std::ranges::count_if(
      first, [](const Result& run) { return run.summary.efficiency() >= high; });
  std::vector<double> means = mean_efficiency_by_agents(first);
  auto is_no_gentle_fall = [](double before, double after) {
    return after >= before || before - after > 1.5 * little;
  };
  return {"In experiment 1 efficiency is mostly high, and falls gradually as agents are added.",
          {{"More than half of the runs reach an efficiency of 0.7",
            fmt::format("{} of {} do", count, first.size()), 2 * count > std::ssize(first)},
           {"Mean efficiency falls at each step in agents, by at most 0.15",
            fmt::format("{:.2f}", fmt::join(means, ", ")),
            if_enough(means.size() > 1,
                      std::ranges::adjacent_find(means, is_no_gentle_fall) == means.end())}}};
}

Claim flat_and_scattered(const Runs& first, const Runs& second) {
  std::vector<double> means = mean_efficiency_by_agents(second);
  auto [lowest, highest] = std::ranges::minmax(means);
  bool has_lines = means.size() > 2;
  return {
      "In experiment 2 efficiency is about flat in the number of agents, and more scattered.",
      {{"Mean efficiency stays within a band of 0.1", fmt::format("{:.2f}", fmt::join(means, ", ")),
        if_enough(means.size() > 1, highest - lowest <= little)},
       {"Each size's points lie further from a straight line than in experiment 1",
        has_lines ? fmt::format("{:.4f} against {:.4f}, as a root mean square", scatter(second),
                                scatter(first))
                  : "it needs three numbers of agents",
        if_enough(has_lines, scatter(second) > scatter(first))}}};
}

Claim never_over_half(const Runs& second) {
  double best = std::ranges::max(second, {}, [](const Result& run) {
                  return run.summary.efficiency();
                }).summary.efficiency();
  return {"Experiment 2 never exceeds 50%.",
          {{"No run's efficiency is above 0.5", fmt::format("the highest is {:.2f}", best),
            best <= 0.5}}};
}

Claim macro_high_and_alike(const Runs& first, const Runs& second) {
  double one = mean(first, &Summary::macro);
  double two = mean(second, &Summary::macro);
  return {"Macro granularity is high in both experiments, and alike.",
          {{"Both means reach 0.7", fmt::format("{:.2f} and {:.2f}", one, two),
            std::min(one, two) >= high},
           {"They differ by at most 0.1", fmt::format("{:.2f}", std::abs(one - two)),
            std::abs(one - two) <= little}}};
}

Claim micro_explains(const Runs& first, const Runs& second) {
  auto gap = [&](const Measure& measure) { return mean(first, measure) - mean(second, measure); };
  auto log_ratio = [&](const Measure& measure) {
    return gap([&](const Summary& run) { return std::log(measure(run)); });
  };
  double share = log_ratio(&Summary::micro) / log_ratio(efficiency);
  return {
      "Micro granularity differs widely between them, and explains the difference in efficiency.",
      {{"Its means differ by more than 0.1",
        fmt::format("{:.2f} and {:.2f}", mean(first, &Summary::micro),
                    mean(second, &Summary::micro)),
        std::abs(gap(&Summary::micro)) > little},
       {"It accounts for more than half of the logarithm of the ratio of the efficiencies",
        fmt::format("{:.0f}%", 100 * share), share > 0.5}}};
}

Claim both_correlate(const Runs& first, const Runs& second) {
  auto criterion = [&](const char* name, const Measure& measure) {
    auto correlation = [&](const Runs& runs) {
      return covariance(runs, measure, efficiency) /
             std::sqrt(covariance(runs, measure, measure) *
                       covariance(runs, efficiency, efficiency));
    };
    bool enough = std::min(first.size(), second.size()) > 2;
    return Criterion{
        fmt::format("Pearson's r of {} and efficiency is above 0 in each experiment", name),
        enough ? fmt::format("{:.2f} and {:.2f}", correlation(first), correlation(second))
               : "it needs three runs",
        if_enough(enough, correlation(first) > 0 && correlation(second) > 0)};
  };
  return {"Both granularities correlate positively with efficiency.",
          {criterion("macro", &Summary::macro), criterion("micro", &Summary::micro)}};
}

Claim exchange_is_to_blame(const Runs& first, const Runs& second) {
  auto criterion = [](int experiment, const Runs& runs) {
    double among_agents = mean(
        runs, [](const Summary& run) { return run.loss().communication + run.loss().imbalance; });
    double with_host = mean(
        runs, [](const Summary& run) { return run.loss().distributing + run.loss().gathering; });
    return Criterion{fmt::format("In experiment {}, more time is lost among the agents than in "
                                 "distributing and gathering",
                                 experiment),
                     fmt::format("{:.0f}% against {:.0f}%", 100 * among_agents, 100 * with_host),
                     among_agents > with_host};
  };
  return {"So the exchange between agents, S-3, is the step to improve.",
          {criterion(1, first), criterion(2, second)}};
}

}  // namespace

Claim::Verdict Claim::verdict() const {
  auto met = std::ranges::count(criteria, std::optional(true), &Criterion::met);
  auto missed = std::ranges::count(criteria, std::optional(false), &Criterion::met);
  if (missed > 0) return met > 0 ? Verdict::partly : Verdict::fails;
  return met == std::ssize(criteria) ? Verdict::holds : Verdict::untested;
}

const char* Claim::verdict_text() const {
  constexpr std::array texts{"holds", "holds only in part", "does not hold",
                             "too few runs to tell"};
  return texts.at(static_cast<std::size_t>(verdict()));
}

std::vector<Claim> judge_claims(const Runs& first, const Runs& second) {
  return {high_and_falling(first),
          flat_and_scattered(first, second),
          never_over_half(second),
          macro_high_and_alike(first, second),
          micro_explains(first, second),
          both_correlate(first, second),
          exchange_is_to_blame(first, second)};
}

}  // namespace app::reproduce
