#include <algorithm>
#include <cmath>
#include <granule/stream/balance/costs.hpp>
#include <utility>

namespace granule::stream::engine {
namespace {

constexpr double least_surprise = 1.5;
constexpr double errors_to_be_surprised = 5;
// An item's handling takes about this long, and depends on where the neighbours are.
constexpr double handling_time = 0.2e-6;
constexpr double least_time_that_matters = 10 * handling_time;
constexpr double least_share_that_matters = 0.1;
constexpr double first_pardon_after = 10;
constexpr double growth_of_sentence = 3;

}  // namespace

Costs::Costs(std::span<const std::uint32_t> types, int ranks) : ranks_(ranks) {
  for (std::uint32_t type : types) stages_.emplace_back().item_type = type;
}

std::optional<Costs::Finding> Costs::observe(std::size_t stage, int rank, const Reading& change,
                                             double now) {
  if (change.has_ended) ended_ = std::max(ended_, stage + 1);
  count_items(stage, change);
  if (change.items == 0) return std::nullopt;
  StageCosts& costs = stages_[stage];
  Pace& pace = costs.paces[rank];
  pace.add(static_cast<double>(change.items), change.busy, now);
  if (!pace.has_level()) return std::nullopt;
  costs.is_timed = true;
  if (costs.work == 0) costs.work = pace.level() / slowness(rank);
  return judge(stage, rank, now);
}

std::optional<Costs::Finding> Costs::judge(std::size_t stage, int rank, double now) {
  StageCosts& costs = stages_[stage];
  const Pace& pace = costs.paces.at(rank);
  double surprise = pace.level() / expected(stage, rank);
  bool is_weighty = matters(stage, std::max(pace.level(), expected(stage, rank)));
  if (is_weighty) ranks_[rank].timed_at = now;

  if (is_weighty && std::max(surprise, 1 / surprise) >= least_surprise) {
    double error =
        std::max(pace.spread(), costs.spread) * std::sqrt(1 / pace.items() + 1 / costs.evidence);
    if (std::abs(std::log(surprise)) > errors_to_be_surprised * error) {
      return is_rank_to_blame(stage, rank, surprise) ? blame_rank(stage, rank, surprise)
                                                     : blame_stage(stage, rank, surprise);
    }
    if (pace.items() < costs.evidence) return std::nullopt;  // More items will tell.
  } else if (costs.suspect && costs.suspect->rank != rank) {
    costs.suspect.reset();
  }
  auto copies = static_cast<double>(costs.paces.size());
  costs.work *= 1 + (surprise - 1) / copies;
  costs.spread += (pace.spread() - costs.spread) / copies;
  costs.evidence = pace.items();
  return std::nullopt;
}

void Costs::count_items(std::size_t stage, const Reading& change) {
  constexpr double enough_items = 800;
  constexpr int enough_spells = 160;
  if (change.items == 0 && change.items_out == 0) return;
  StageCosts& costs = stages_[stage];
  auto written = static_cast<double>(change.items_out);
  if (change.bytes_out > 0 && written > 0) {
    costs.item_bytes = static_cast<double>(change.bytes_out) / written;
  }
  costs.items_in += static_cast<double>(change.items);
  costs.items_out += written;
  if (++costs.spells > enough_spells && costs.items_in + costs.items_out > enough_items) {
    costs.items_in /= 2;
    costs.items_out /= 2;
    costs.spells /= 2;
  }
  for (std::size_t next = stage + 1; next < stages_.size(); ++next) {
    const StageCosts& before = stages_[next - 1];
    double in = before.items_in + 1;
    double out = before.items_out + 1;
    stages_[next].flow = before.flow * out / in;
    stages_[next].flow_error = before.flow_error + std::sqrt(std::abs(in - out) / (in * out));
  }
}

bool Costs::matters(std::size_t stage, double item_time) const {
  if (item_time < least_time_that_matters) return false;
  double heaviest = 0;
  for (std::size_t other = 0; other < stages_.size(); ++other) {
    auto ranks = static_cast<double>(std::max<std::size_t>(stages_[other].paces.size(), 1));
    heaviest = std::max(heaviest, seconds(other) / ranks);
  }
  return item_time * stages_[stage].flow >= least_share_that_matters * heaviest;
}

double Costs::expected(std::size_t stage, int rank) const {
  return stages_[stage].work * slowness(rank);
}

void Costs::hear(Testimony& testimony, std::size_t stage, int rank, double surprise,
                 double since) const {
  auto found = stages_[stage].paces.find(rank);
  if (found == stages_[stage].paces.end() || stages_[stage].work == 0) return;
  const Pace& pace = found->second;
  if (!pace.has_spells() || pace.seen_at() < since || !matters(stage, pace.latest())) return;
  ++testimony.witnesses;
  if (std::log(pace.latest() / expected(stage, rank)) / std::log(surprise) > 0.5) {
    ++testimony.agreeing;
  }
}

bool Costs::is_rank_to_blame(std::size_t stage, int rank, double surprise) const {
  const StageCosts& costs = stages_[stage];
  if (surprise < 1 && slowness(rank) == 1) return false;
  if (surprise > 1 && costs.suspect && costs.suspect->rank != rank) return false;

  double since = costs.paces.at(rank).since();
  Testimony copies;
  for (const auto& [other, pace] : costs.paces) {
    if (other != rank) hear(copies, stage, other, surprise, since);
  }
  if (copies.witnesses > 0) return 4 * copies.agreeing <= 3 * copies.witnesses;
  Testimony neighbours;
  for (std::size_t other = 0; other < stages_.size(); ++other) {
    if (other != stage) hear(neighbours, other, rank, surprise, since);
  }
  return neighbours.witnesses == 0 || neighbours.agreeing > 0;
}

Costs::Finding Costs::blame_rank(std::size_t stage, int rank, double surprise) {
  StageCosts& costs = stages_[stage];
  costs.suspect.reset();
  if (surprise > 1 && costs.paces.size() == 1) costs.suspect = {rank, slowness(rank)};
  double found = slowness(rank) * surprise;
  set_slowness(rank, found < least_surprise ? 1 : found, stage);
  return {stage, rank, true};
}

Costs::Finding Costs::blame_stage(std::size_t stage, int rank, double surprise) {
  StageCosts& costs = stages_[stage];
  Finding finding{stage, rank, false};
  costs.work *= surprise;
  costs.evidence = costs.paces.at(rank).items();
  std::erase_if(costs.paces, [&](const auto& entry) { return entry.first != rank; });
  if (auto suspect = std::exchange(costs.suspect, std::nullopt); suspect && surprise > 1) {
    finding.acquitted = suspect->rank;
    set_slowness(suspect->rank, suspect->former_slowness);
  }
  return finding;
}

void Costs::set_slowness(int rank, double slowness, std::optional<std::size_t> except) {
  ranks_[rank].slowness = slowness;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    if (stage != except) stages_[stage].paces.erase(rank);
  }
}

void Costs::note_move(std::size_t stage) {
  stages_[stage].paces.clear();
  stages_[stage].is_timed = false;
}

void Costs::forgive(double now) {
  for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
    RankCosts& costs = ranks_[rank];
    if (costs.slowness == 1) continue;
    double sentence = first_pardon_after * std::pow(growth_of_sentence, costs.pardons);
    if (now - *costs.timed_at < sentence) continue;
    // Items so slow that they come seldom still say how slow the rank is.
    auto is_in_use = [&](const StageCosts& stage) {
      return now - *costs.timed_at < 2 * stage.work * costs.slowness;
    };
    if (std::ranges::any_of(stages_, is_in_use)) continue;
    ++costs.pardons;
    set_slowness(rank, 1);
  }
}

bool Costs::is_complete() const {
  constexpr double least_flow = 0.05;
  for (std::size_t stage = ended_; stage < stages_.size(); ++stage) {
    if (!stages_[stage].is_timed && stages_[stage].flow > least_flow) return false;
  }
  return true;
}

double Costs::seconds(std::size_t stage) const {
  return has_ended(stage) ? 0 : stages_[stage].work * stages_[stage].flow;
}

double Costs::doubt(std::size_t stage) const {
  const StageCosts& costs = stages_[stage];
  if (has_ended(stage)) return 0;
  return seconds(stage) * std::hypot(costs.spread / std::sqrt(costs.evidence), costs.flow_error) +
         handling_time * costs.flow;
}

// Items that have never left their rank are taken to be like others of their type.
double Costs::bytes_out(std::size_t stage) const {
  if (has_ended(stage) || stage + 1 == stages_.size()) return 0;
  double bytes = stages_[stage].item_bytes;
  for (const StageCosts& other : stages_) {
    if (bytes == 0 && other.item_type == stages_[stage].item_type) bytes = other.item_bytes;
  }
  return bytes * stages_[stage + 1].flow;
}

double Costs::most_work() const {
  return std::ranges::max_element(stages_, {}, &StageCosts::work)->work;
}

double Costs::least_slowness() const {
  std::optional<double> least;
  for (const RankCosts& rank : ranks_) {
    if (rank.timed_at) least = std::min(least.value_or(rank.slowness), rank.slowness);
  }
  return least.value_or(1);
}

}  // namespace granule::stream::engine
