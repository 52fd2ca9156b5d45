#include <cmath>
#include <granule/core/platform.hpp>
#include <granule/stream/balance/balancer.hpp>
#include <ranges>

namespace granule::stream::engine {
namespace {

// The gain that is worth a change of placement grows with each, so that noise cannot keep it going.
constexpr double least_gain = 0.02;
constexpr double growth_of_least_gain = 1.5;
constexpr int most_growth = 6;
constexpr double errors_of_margin = 2;

constexpr double search_interval = 50e-3;
constexpr double share_for_searching = 0.002;
constexpr double closing_time = 10;
constexpr double least_time_to_drain = 1;
constexpr double items_to_drain = 100;

constexpr double slowness_to_report = 2;
constexpr double slowness_to_shun = 2.5;
constexpr double slowness_to_exclude = 8;

Reading operator-(Reading later, const Reading& earlier) {
  later.items -= earlier.items;
  later.items_out -= earlier.items_out;
  later.bytes_out -= earlier.bytes_out;
  later.busy -= earlier.busy;
  later.arrivals -= earlier.arrivals;
  return later;
}

std::vector<std::uint32_t> item_types(const Plan& plan) {
  std::vector<std::uint32_t> types;
  types.reserve(plan.stages.size());
  for (const Stage& stage : plan.stages)
    types.push_back(stage.output != nullptr ? stage.output->id() : 0);
  return types;
}

const char* cause_of_move(const Workload& workload, std::size_t stage, int to) {
  const Workload::StageLoad& moved = workload.stages[stage];
  if (workload.ranks[moved.home].slowness > workload.ranks[to].slowness) return cause::slow_rank;
  std::vector<double> times = workload.anchored_times(workload.homes());
  bool is_on_busiest = times[moved.home] == std::ranges::max(times);
  auto is_heavier_neighbour = [&](const Workload::StageLoad& other) {
    return other.home == moved.home && other.seconds > 2 * moved.seconds;
  };
  bool is_heavy = is_on_busiest && std::ranges::none_of(workload.stages, is_heavier_neighbour);
  return is_heavy ? cause::heavy_stage : cause::making_room;
}

}  // namespace

Balancer::Balancer(const Plan& plan)
    : plan_(plan),
      costs_(item_types(plan), plan.ranks),
      network_(plan.ranks),
      homes_(plan.homes),
      fitness_(plan.ranks),
      readings_(plan.ranks, std::vector<Reading>(plan.stages.size())),
      closed_until_(plan.ranks) {
  for (std::size_t stage = 0; stage < homes_.size(); ++stage) {
    if (plan.stages[stage].is_movable()) scans_.try_emplace(stage);
    if (homes_[stage] == anywhere) shares_.try_emplace(stage, stage, plan.ranks);
  }
}

void Balancer::observe(int rank, const Sample& sample, double now) {
  for (std::size_t stage = 0; stage < homes_.size(); ++stage) {
    Reading& known = readings_[rank][stage];
    Reading change = sample.stages[stage] - known;
    if (change.has_ended && !known.has_ended) {
      // The rest of the stream may be no more than is in the links, and not worth a move.
      next_search_at_ = now + std::max(least_time_to_drain, items_to_drain * costs_.most_work());
    }
    // Time that was spent on an unfinished item counts with the next.
    double busy = change.items > 0 ? sample.stages[stage].busy : known.busy;
    known = sample.stages[stage];
    known.busy = busy;

    network_.add(rank, change);
    if (change.arrivals > 0) scans_.at(stage).underway -= static_cast<int>(change.arrivals);
    if (homes_[stage] == anywhere) {
      shares_.at(stage).add(rank, static_cast<double>(change.items), now);
    } else if (homes_[stage] != rank) {
      change = {.has_ended = change.has_ended};
    }
    if (auto finding = costs_.observe(stage, rank, change, now)) heed(*finding, now);
  }
  for (auto [stage, to] : sample.requests) scans_.at(stage).requested = to;
  if (sample.blocker) evacuate(rank, *sample.blocker, now);
}

void Balancer::heed(const Costs::Finding& finding, double now) {
  refinements_ = 0;
  for (auto& [stage, shares] : shares_) {
    if (!costs_.matters(stage)) continue;
    shares.watch(finding.blames_rank ? cause::slow_rank : cause::heavy_stage, now);
  }
  auto move = std::ranges::find(moves_.rbegin(), moves_.rend(), finding.stage, &StageMove::stage);
  if (move != moves_.rend() && move->from == finding.acquitted && move->cause == cause::slow_rank) {
    move->cause = cause::heavy_stage;
  }
}

Bulletin Balancer::decide(double now) {
  for (auto& [stage, scan] : scans_) {
    if (!scan.requested || is_underway(stage)) continue;
    order(stage, *std::exchange(scan.requested, std::nullopt), cause::requested, now);
  }
  Bulletin bulletin;
  if (plan_.rebalances) {
    costs_.forgive(now);
    if (network_.review(now)) refinements_ = 0;
    improve_placement(now);
    for (auto& [stage, shares] : shares_) {
      if (auto move = shares.conclude(now)) moves_.push_back(*move);
    }
    if (auto fitness = judge_ranks(); fitness != fitness_) bulletin.fitness = fitness_ = fitness;
  }
  std::span news = std::span(moves_).subspan(std::exchange(moves_announced_, moves_.size()));
  bulletin.moves.assign(news.begin(), news.end());
  return bulletin;
}

bool Balancer::is_underway(std::size_t stage) const {
  return scans_.at(stage).underway > 0 && !costs_.has_ended(stage);
}

void Balancer::order(std::size_t stage, int to, const char* cause, double now) {
  if (to == homes_[stage] || costs_.has_ended(stage)) return;
  moves_.push_back({now, stage, std::exchange(homes_[stage], to), to, cause});
  ++scans_.at(stage).underway;
  costs_.note_move(stage);
}

Workload Balancer::workload(double now) const {
  Workload workload;
  for (std::size_t stage = 0; stage < homes_.size(); ++stage) {
    workload.stages.push_back({costs_.seconds(stage),
                               costs_.bytes_out(stage) * network_.seconds_per_byte(), homes_[stage],
                               scans_.contains(stage) && !costs_.has_ended(stage)});
  }
  for (int rank = 0; rank < plan_.ranks; ++rank) {
    auto& offer = workload.ranks.emplace_back(Workload::RankOffer{costs_.slowness(rank)});
    bool is_closed = !plan_.has_deputies || now < closed_until_[rank];
    if (is_closed) offer.closed_after = plan_.first_blocker[rank];
  }
  return workload;
}

// The scans go to the least busy rank that has not blocked lately, and are sorted out later.
void Balancer::evacuate(int rank, std::size_t blocker, double now) {
  closed_until_[rank] = now + closing_time;
  for (const auto& [stage, scan] : scans_) {
    if (stage < blocker || homes_[stage] != rank) continue;
    std::vector<double> times = workload(now).anchored_times(homes_);
    auto drawback = [&, stranded = stage](int other) {
      bool is_exposed = plan_.first_blocker[other] < stranded;
      return std::tuple(is_exposed ? closed_until_[other] : 0, is_exposed, times[other]);
    };
    order(stage, std::ranges::min(std::views::iota(0, plan_.ranks), {}, drawback),
          cause::blocked_rank, now);
  }
}

void Balancer::improve_placement(double now) {
  if (scans_.empty() || now < next_search_at_ || !costs_.is_complete()) return;
  if (std::ranges::any_of(scans_, [&](const auto& scan) { return is_underway(scan.first); }))
    return;
  double began_at = platform::now();
  Workload present = workload(now);
  double doubt = 0;
  for (std::size_t stage = 0; stage < homes_.size(); ++stage) {
    if (homes_[stage] != anywhere) doubt = std::hypot(doubt, costs_.doubt(stage));
  }
  double gain = least_gain * std::pow(growth_of_least_gain, std::min(refinements_, most_growth));
  std::vector<int> better =
      best_homes(present, present.time(homes_) * (1 - gain) - errors_of_margin * doubt);
  if (better != homes_) ++refinements_;
  for (const auto& [stage, scan] : scans_) {
    order(stage, better[stage], cause_of_move(present, stage, better[stage]), now);
  }
  double spent = platform::now() - began_at;
  next_search_at_ = now + std::max(search_interval, spent / share_for_searching);
}

std::vector<Fitness> Balancer::judge_ranks() const {
  std::vector<Fitness> fitness(plan_.ranks);
  double least = costs_.least_slowness();
  for (int rank = 0; rank < plan_.ranks; ++rank) {
    if (costs_.slowness(rank) >= slowness_to_shun * least) fitness[rank] = Fitness::slow;
    if (costs_.slowness(rank) >= slowness_to_exclude * least) fitness[rank] = Fitness::unfit;
  }
  return fitness;
}

std::vector<SlowRank> Balancer::slow_ranks() const {
  std::vector<SlowRank> slow;
  double least = costs_.least_slowness();
  for (int rank = 0; rank < plan_.ranks; ++rank) {
    double factor = costs_.slowness(rank) / least;
    if (factor >= slowness_to_report) slow.push_back({rank, factor});
  }
  return slow;
}

}  // namespace granule::stream::engine
