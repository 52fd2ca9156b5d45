#include <granule/stream/engine/outcome.hpp>

namespace granule::stream::engine {
namespace {

std::vector<StageMove> moves_made(const Plan& plan, std::span<const Outcome> outcomes) {
  std::vector<std::int64_t> arrivals(plan.stages.size());
  for (const Outcome& outcome : outcomes) {
    std::ranges::transform(arrivals, outcome.arrivals, arrivals.begin(), std::plus{});
  }
  std::vector<StageMove> moves;
  for (const StageMove& move : outcomes[plan.homes.back()].moves) {
    if (plan.homes[move.stage] == anywhere || arrivals[move.stage]-- > 0) moves.push_back(move);
  }
  std::ranges::sort(moves, {},
                    [](const StageMove& move) { return std::pair(move.time, move.stage); });
  return moves;
}

Workload workload_of(const StreamReport& report, const Plan& plan, std::span<const int> homes) {
  Workload workload{.ranks = std::vector<Workload::RankOffer>(plan.ranks)};
  for (std::size_t stage = 0; stage < homes.size(); ++stage) {
    workload.stages.push_back({.seconds = report.stages[stage].busy,
                               .home = homes[stage],
                               .is_movable = plan.rebalances && plan.stages[stage].is_movable()});
  }
  return workload;
}

// The heaviest stage on the rank whose anchors set the pace, or on any if all ranks are kept busy.
std::size_t bottleneck_of(const Workload& workload) {
  std::vector<double> times = workload.anchored_times(workload.homes());
  auto busiest = std::ranges::max_element(times);
  auto weight = [&](const Workload::StageLoad& stage) {
    bool competes = workload.shared_time() > *busiest || stage.home == busiest - times.begin();
    return competes ? stage.seconds : -1;
  };
  return std::ranges::max_element(workload.stages, {}, weight) - workload.stages.begin();
}

double least_time(const Workload& workload) {
  return workload.time(best_homes(workload, workload.time(workload.homes())));
}

}  // namespace

StreamReport summarize(const Plan& plan, std::span<const Outcome> outcomes) {
  const Outcome& at_sink = outcomes[plan.homes.back()];
  StreamReport report{.ranks = plan.ranks,
                      .all_time = std::ranges::max_element(outcomes, {}, &Outcome::time)->time,
                      .first_item_time = at_sink.first_item_time,
                      .stopped = at_sink.stopped,
                      .moves = moves_made(plan, outcomes),
                      .slow_ranks = at_sink.slow_ranks};
  std::vector<int> homes = plan.homes;
  for (const StageMove& move : report.moves) {
    if (homes[move.stage] != anywhere) homes[move.stage] = move.to;
  }
  for (std::size_t index = 0; index < homes.size(); ++index) {
    StageRow& row = report.stages.emplace_back();
    row.kind = name_of(plan.stages[index].kind);
    row.name = plan.stages[index].name.empty() ? row.kind : plan.stages[index].name;
    for (int rank = 0; rank < plan.ranks; ++rank) {
      const StageCounters& counters = outcomes[rank].counters[index];
      if (counters.items > 0 || rank == homes[index]) row.add(rank, counters);
    }
  }
  report.items = report.stages.back().items;

  Workload workload = workload_of(report, plan, homes);
  report.bottleneck = bottleneck_of(workload);
  Plan larger(plan.stages, plan.ranks + 1);
  larger.rebalances = plan.rebalances;
  double saved = least_time(workload) - least_time(workload_of(report, larger, larger.homes));
  report.time_saved_by_another_rank = std::max(saved, 0.0);
  return report;
}

}  // namespace granule::stream::engine
