#include "manager/live.hpp"

#include <algorithm>

#include "manager/limits.hpp"

namespace app::manager {
namespace {

/// What a stage does in a second, on one rank or on all.
struct Pace {
  double items = 0;
  double items_out = 0;
  double bytes_out = 0;
  double busy = 0;
  double blocked = 0;
  double fill = 0;

  void add(const Pace& other) {
    for (auto member :
         {&Pace::items, &Pace::items_out, &Pace::bytes_out, &Pace::busy, &Pace::blocked}) {
      this->*member += other.*member;
    }
    fill = std::max(fill, other.fill);
  }
};

Pace pace_between(const grid::Progress& first, const grid::Progress& last, std::size_t stage) {
  auto rate = [&](auto member) {
    double change = static_cast<double>(last.stages[stage].*member) -
                    static_cast<double>(first.stages[stage].*member);
    return std::max(change, 0.0) / (last.time - first.time);
  };
  using Counters = grid::StageProgress;
  return {rate(&Counters::items),     rate(&Counters::items_out),
          rate(&Counters::bytes_out), rate(&Counters::busy),
          rate(&Counters::blocked),   std::clamp(last.stages[stage].fill, 0.0, 1.0)};
}

/// A window is two seconds long, or up to thirty where items are so slow that rates would jump.
bool is_long_enough(const grid::Progress& first, const grid::Progress& last) {
  double seconds = last.time - first.time;
  double items = 0;
  for (std::size_t stage = 0; stage < last.stages.size(); ++stage)
    items = std::max(items, pace_between(first, last, stage).items * seconds);
  return seconds >= (items >= 8 ? 2 : 30);
}

/// The stage with most work on the ranks that are busiest.
Json bottleneck_of(const std::map<int, std::vector<Pace>>& paces, std::size_t stages) {
  std::map<int, double> loads;
  double highest = 0;
  for (const auto& [rank, own] : paces) {
    for (const Pace& pace : own) highest = std::max(highest, loads[rank] += pace.busy);
  }
  if (highest == 0) return {};
  std::vector<double> work(stages);
  for (const auto& [rank, own] : paces) {
    for (std::size_t stage = 0; stage < stages && loads[rank] >= 0.9 * highest; ++stage)
      work[stage] += own[stage].busy;
  }
  return std::ranges::max_element(work) - work.begin();
}

grid::Progress nothing_yet(std::size_t stages) {
  return {.stages = std::vector<grid::StageProgress>(stages)};
}

}  // namespace

void Live::add(int rank, grid::Progress progress) {
  for (const grid::Move& move : std::exchange(progress.moves, {})) {
    bool is_sound = move.stage >= 0 && move.stage < std::ssize(progress.stages);
    if (is_sound && moves_.size() < limits::moves_of_a_run && std::ranges::count(moves_, move) == 0)
      moves_.push_back(move);
  }
  if (progress.time <= 0) return;
  auto& window = samples_[rank];
  if (window.empty()) window.push_back(nothing_yet(progress.stages.size()));
  if (progress.time <= window.back().time) return;
  window.push_back(std::move(progress));
  constexpr std::size_t most_samples = 256;
  while (window.size() > most_samples ||
         (window.size() > 2 && is_long_enough(window[1], window.back()))) {
    window.pop_front();
  }
}

Json Live::view(const Pipeline& pipeline, const std::vector<std::string>& hosts, bool whole) const {
  if (samples_.empty()) return {};
  std::size_t count = pipeline.stages.size();
  std::map<int, std::vector<Pace>> paces;
  Json live = {{"stages", Json::array()}, {"links", Json::array()}, {"moves", Json::array()}};
  for (std::size_t stage = 0; stage < count; ++stage) {
    const grid::StageOrder& order = pipeline.stages[stage].order;
    Pace total;
    std::uint64_t items = 0;
    Json workers = Json::array();
    for (const auto& [rank, window] : samples_) {
      Pace pace = pace_between(whole ? nothing_yet(count) : window.front(), window.back(), stage);
      paces[rank].push_back(pace);
      items += window.back().stages[stage].items;
      // A map waits on every rank that it might use, so only those that work on it count.
      bool is_here = pace.items > 0 || pace.busy > 0 || (!order.movable && rank == order.rank);
      if (!is_here) continue;
      total.add(pace);
      workers.push_back(
          {{"host", hosts[rank]}, {"rate", pace.items}, {"busy", std::min(pace.busy, 1.0)}});
    }
    // What is left is idle, also while other stages have the rank.
    double time = std::max({total.busy + total.blocked, static_cast<double>(workers.size()), 1.0});
    live["stages"].push_back({{"name", order.name},
                              {"kind", order.kind},
                              {"items", items},
                              {"rate", total.items},
                              {"busy", total.busy / time},
                              {"idle", 1 - (total.busy + total.blocked) / time},
                              {"blocked", total.blocked / time},
                              {"hosts", workers}});
    if (stage + 1 == count) break;
    live["links"].push_back({{"rate", total.items_out},
                             {"bytes_per_second", total.bytes_out},
                             {"fill", whole ? 0 : total.fill}});
  }
  live["bottleneck"] = bottleneck_of(paces, count);
  auto name_of = [&](int rank) {
    return std::cmp_less(rank, hosts.size()) && rank >= 0 ? hosts[rank] : "";
  };
  for (const grid::Move& move : moves_) {
    live["moves"].push_back({{"time", move.time},
                             {"stage", move.stage},
                             {"from", name_of(move.from)},
                             {"to", name_of(move.to)},
                             {"reason", move.reason}});
  }
  return live;
}

}  // namespace app::manager
