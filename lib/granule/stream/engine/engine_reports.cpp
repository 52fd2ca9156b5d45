// What a rank tells the user and the balancer, and hears from them.

#include <fmt/format.h>

#include <granule/stream/engine/engine.hpp>

namespace granule::stream::engine {
namespace {

constexpr double snapshot_interval = 50e-3;
constexpr double share_for_samples = 0.03;
constexpr double longest_silence = 0.2;

void expect_possible(const Plan& plan, std::size_t stage, int rank) {
  if (stage >= plan.stages.size() || !plan.stages[stage].is_movable()) {
    throw Error(fmt::format("stage {} cannot move: only a scan that is not pinned can", stage));
  }
  if (rank < 0 || rank >= plan.ranks) {
    throw Error(fmt::format("stage {} cannot move to rank {}: the ranks are 0 to {}", stage, rank,
                            plan.ranks - 1));
  }
}

}  // namespace

Reading Engine::reading_of(std::size_t stage) const {
  const Tally& tally = control_.tallies_[stage];
  Kind kind = plan_.stages[stage].kind;
  return {
      .items = tally.items.get(),
      .items_out = (kind == Kind::source || kind == Kind::map ? tally.items : tally.written).get(),
      .bytes_out = tally.bytes_sent,
      .busy = tally.busy.get(),
      .arrivals = tally.arrivals,
      .has_ended = tally.has_ended};
}

std::map<std::size_t, int> Engine::take_requests() {
  if (!control_.has_requests_) return {};
  std::scoped_lock lock(control_.mutex_);
  control_.has_requests_ = false;
  for (auto [stage, rank] : control_.requests_) expect_possible(plan_, stage, rank);
  return std::exchange(control_.requests_, {});
}

bool Engine::send_sample() {
  bool is_urgent = std::exchange(has_urgent_news, false) || blocker_ || control_.has_requests_;
  if (!is_urgent && (scheduler_.now() < next_sample_at_ || is_held_up)) return false;
  Sample sample{.requests = take_requests(), .blocker = std::exchange(blocker_, std::nullopt)};
  std::uint64_t items = 0;
  for (std::size_t stage = 0; stage < plan_.stages.size(); ++stage) {
    const Reading& reading = sample.stages.emplace_back(reading_of(stage));
    items += reading.items + reading.items_out + (reading.has_ended ? 1 : 0);
  }
  if (std::exchange(sampled_items_, items) == items && !is_urgent) return false;
  double began_at = platform::now();
  liaison_->send(sample, is_urgent, elapsed());
  // On a loaded machine MPI may give the core away. That is no stage's time, and must stay rare.
  scheduler_.look_at_clock();
  double pause = std::min((scheduler_.now() - began_at) / share_for_samples, longest_silence);
  next_sample_at_ = scheduler_.now() + std::max(liaison_->interval(), pause);
  return true;
}

bool Engine::exchange_bulletins(bool has_news) {
  if (!liaison_) {
    if (control_.has_requests_) take_requests();
    return false;
  }
  if (!send_sample() && !has_news) return false;
  std::vector<Bulletin> bulletins = liaison_->receive(elapsed());
  if (liaison_->balancer() != nullptr || !bulletins.empty()) scheduler_.look_at_clock();
  for (const Bulletin& bulletin : bulletins) {
    for (const StageMove& move : bulletin.moves) {
      if (plan_.stages[move.stage].is_movable()) wiring_->move(move.stage, move.to);
    }
    wiring_->set_fitness(bulletin.fitness);
    std::scoped_lock lock(control_.mutex_);
    std::ranges::copy(bulletin.moves, std::back_inserter(control_.snapshot_.moves));
    control_.alarm_ = true;  // The new tasks may be unwanted already.
  }
  return !bulletins.empty();
}

void Engine::publish_if_due(double now) {
  if (now >= next_snapshot_at_ && &control_ != &own_control_) publish(now);
}

void Engine::publish(double now) {
  next_snapshot_at_ = now + snapshot_interval;
  for (const auto& task : scheduler_.tasks()) task->count_waiting(now);
  std::vector<StageSnapshot> stages;
  for (std::size_t stage = 0; stage < plan_.stages.size(); ++stage) {
    Reading reading = reading_of(stage);
    stages.push_back({control_.tallies_[stage].counters(), wiring_->anchor(stage) != nullptr,
                      reading.items_out, reading.bytes_out, wiring_->fullness(stage)});
  }
  std::scoped_lock lock(control_.mutex_);
  control_.snapshot_.time = now - started_at_;
  control_.snapshot_.stages = std::move(stages);
}

Outcome Engine::outcome() {
  Outcome outcome{.counters = control_.counters(), .time = last_task_ended_at_ - started_at_};
  for (const Tally& tally : control_.tallies_) outcome.arrivals.push_back(tally.arrivals);
  if (sink() == nullptr) return outcome;
  outcome.first_item_time = sink()->input->first_item_at().value_or(started_at_) - started_at_;
  outcome.stopped = sink()->input->was_cut_short();
  if (liaison_) {
    outcome.moves = liaison_->balancer()->moves();
    outcome.slow_ranks = liaison_->balancer()->slow_ranks();
  }
  return outcome;
}

}  // namespace granule::stream::engine
