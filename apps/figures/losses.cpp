#include "figures/losses.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "figures/palette.hpp"

namespace app {

std::vector<LossShare> losses_of(const granule::Summary& report) {
  granule::Loss loss = report.loss();
  return {
      {{"distributing", colour::blue},
       "Send less, or do more with what is sent: let agents read or make their own data and "
       "measure with a Meter, and keep it distributed between runs.",
       loss.distributing},
      {{"gathering", colour::sky},
       "Return less: reduce on the agents and send only the answer, or let each agent write its "
       "own part.",
       loss.gathering},
      {{"imbalance", colour::orange},
       "Cut the work more evenly: shuffle the items, or give run a cut that weighs them by cost. "
       "Check too that no two ranks share a core.",
       loss.imbalance},
      {{"communication", colour::vermilion},
       "Send fewer and larger messages, overlap halos with work by start_shift, or give each agent "
       "more data. Imbalance that moves from agent to agent between steps shows here too.",
       loss.communication},
      {{"the idle host", colour::grey},
       "Let the host work as well, by leaving dedicated_host off.",
       loss.idle_host}};
}

std::vector<LossShare> losses_of(const granule::Report& report) {
  std::vector<LossShare> losses = losses_of(static_cast<const granule::Summary&>(report));
  if (!report.profile) return losses;
  // In the same order, for a program that knows nothing of Granule.
  constexpr std::array advice{
      "Ranks wait for data from rank 0. Let each read or make its own, or keep it distributed.",
      "Ranks wait to hand results to rank 0. Reduce them first, or let each rank write its own.",
      "Cut the work more evenly, or hand it out on demand. Look for work that rank 0 does alone, "
      "and check that no two ranks share a core.",
      "Start with the costliest calls below: send fewer and larger messages, overlap them with "
      "work, or give each rank more data. Imbalance that moves between steps shows here too.",
      "Let rank 0 work as well, or give it more agents to serve."};
  for (std::size_t index = 0; index < losses.size(); ++index)
    losses[index].advice = advice.at(index);
  return losses;
}

std::vector<LossShare> losses_of(const granule::StreamReport& report) {
  std::map<int, double> busy_by_rank;
  double busiest = 0;
  for (const granule::StageRow& stage : report.stages) {
    for (const granule::StageShare& share : stage.shares)
      busiest = std::max(busiest, busy_by_rank[share.rank] += share.busy);
  }
  double load = report.all_time > 0 ? std::min(busiest / report.all_time, 1.0) : 1;
  return {{{"imbalance", colour::orange},
           "Some ranks have less to do than the busiest. Make the bottleneck faster, split it into "
           "several stages, or move its work into a map, which any rank can help with.",
           std::max(load - report.efficiency(), 0.0)},
          {{"filling and transport", colour::vermilion},
           "Even the busiest rank waited. Stream more items in one run, make each carry more work "
           "for its bytes, or let the channel choose its own number of buffers.",
           1 - load}};
}

template <class Kind>
Html loss_bars(const std::vector<std::pair<std::string, Kind>>& reports) {
  std::vector<Segment> segments{{"work", colour::green}};
  for (const LossShare& loss : losses_of(reports.front().second)) segments.push_back(loss.segment);
  std::vector<Bar> rows;
  for (const auto& [label, report] : reports) {
    Bar& bar = rows.emplace_back(Bar{label, {report.efficiency()}});
    for (const LossShare& loss : losses_of(report)) bar.shares.push_back(loss.share);
  }
  return bars(segments, rows);
}

template Html loss_bars(const std::vector<std::pair<std::string, granule::Report>>&);
template Html loss_bars(const std::vector<std::pair<std::string, granule::StreamReport>>&);

}  // namespace app
