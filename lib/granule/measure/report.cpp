#include <algorithm>
#include <granule/measure/report.hpp>
#include <map>

namespace granule {
namespace {

// A run too short for the clock has lost nothing.
double share(double part, double whole) { return whole > 0 ? part / whole : 1; }

}  // namespace

double Summary::macro() const { return share(agent_time, all_time); }

double Summary::micro() const {
  return share(agent_time - interaction_time, agent_time) * agents / ranks;
}

std::optional<double> Summary::true_speedup() const {
  if (!serial_time || all_time <= 0) return std::nullopt;
  return *serial_time / all_time;
}

double Summary::load_balance() const {
  return share(agent_time - interaction_time, longest_work_time);
}

double Summary::communication_efficiency() const { return share(longest_work_time, all_time); }

// The run is cut at the mean work, the longest work, and the longest agent time. Waiting for a
// slow agent is then imbalance, whether it happens in a barrier or on the host.
Loss Summary::loss() const {
  double per_second = all_time > 0 ? agents / (ranks * all_time) : 0;
  auto lost = [&](double seconds) { return std::max(seconds, 0.0) * per_second; };
  return {.distributing = lost(all_time - longest_agent_time - gathering_time),
          .gathering = lost(gathering_time),
          .imbalance = lost(longest_work_time - (agent_time - interaction_time)),
          .communication = lost(longest_agent_time - longest_work_time),
          .idle_host = static_cast<double>(ranks - agents) / ranks};
}

std::vector<Region> Report::regions() const {
  std::vector<Region> merged;
  std::map<std::string_view, std::size_t> places;
  for (const RankRow& row : rows) {
    for (const RegionTime& own : row.regions) {
      auto [place, is_new] = places.try_emplace(own.name, merged.size());
      if (is_new) merged.push_back({own.name});
      Region& region = merged[place->second];
      region.calls += own.calls;
      region.mean_time += own.time / agents;
      region.longest_time = std::max(region.longest_time, own.time);
      region.mean_interaction_time += own.interaction_time / agents;
    }
  }
  return merged;
}

Report make_report(std::vector<RankRow> rows, double all_time, double gathering_time) {
  Report report;
  report.ranks = static_cast<int>(rows.size());
  report.agents = static_cast<int>(std::ranges::count(rows, true, &RankRow::is_agent));
  for (const RankRow& row : rows) {
    report.agent_time += row.agent_time;
    report.interaction_time += row.interaction_time;
    report.longest_agent_time = std::max(report.longest_agent_time, row.agent_time);
    report.longest_work_time = std::max(report.longest_work_time, row.work_time());
  }
  report.agent_time /= report.agents;
  report.interaction_time /= report.agents;
  // Clocks of different machines run at slightly different rates.
  report.all_time = std::max(all_time, report.longest_agent_time);
  report.gathering_time =
      std::clamp(gathering_time, 0.0, report.all_time - report.longest_agent_time);
  report.rows = std::move(rows);
  return report;
}

}  // namespace granule
