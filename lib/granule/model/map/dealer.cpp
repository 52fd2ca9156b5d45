#include <algorithm>
#include <cmath>
#include <granule/model/map/dealer.hpp>
#include <granule/model/map/worker.hpp>
#include <utility>

namespace granule::mapping {
namespace {

constexpr double first_guess = 1e-3;  // Seconds for an item.
constexpr double least_item_time = 1e-9;
constexpr double shortest_grain = 1e-3;
constexpr double longest_grain = 0.1;
constexpr double letters_share_of_host = 0.02;
constexpr double ticks_of_silence = 4;  // Two until a deputy steps in, and two for it to be run.
constexpr double trips_covered = 1.5;
constexpr std::uint64_t least_quota = 3;
constexpr std::uint64_t largest_quota = 1 << 18;
// Without a deputy, what the host keeps for itself is out of reach while it is in a long item.
constexpr std::uint64_t host_keeps_one_in = 4;
constexpr std::uint64_t host_keeps_at_least = 4;  // Items, and slices: they outlast a recall.

std::uint64_t whole(double count) {
  return static_cast<std::uint64_t>(std::clamp(count, 0.0, 1e18));
}

}  // namespace

Dealer::Dealer(int ranks, bool host_works, bool has_deputies)
    : accounts_(ranks, {.usual_cost = first_guess}),
      host_works_(host_works),
      has_deputies_(has_deputies) {}

double Dealer::Account::delay() const { return std::isfinite(round_trip) ? round_trip : 0; }

double Dealer::grain_time() const {
  return std::clamp(letter_cost_ * (ranks() - 1) / letters_share_of_host, shortest_grain,
                    longest_grain);
}

// Near the end, when it matters, every agent sends a letter for each item or shortest grain.
double Dealer::serving_load() const {
  double period = std::max(accounts_[0].usual_cost, shortest_grain);
  return std::min(letter_cost_ * (ranks() - 1) / period, 0.5);
}

void Dealer::note_dealt(double now, int rank, std::uint64_t count) {
  Account& account = accounts_[rank];
  if (account.held == 0) account.busy_since = now;
  account.held += count;
  account.is_drained = false;
}

void Dealer::note_done(double now, int rank, std::uint64_t count, double seconds) {
  if (count == 0) return;
  double cost = std::max(seconds / static_cast<double>(count), least_item_time);
  if (!std::exchange(has_measured_, true)) {
    for (Account& account : accounts_) account.costs.fill(account.usual_cost = cost);
  }
  Account& account = accounts_[rank];
  account.held -= count;
  account.busy_since = now;
  account.is_drained = false;
  account.costs[account.slices++ % account.costs.size()] = cost;
  auto sorted = account.costs;
  std::ranges::sort(sorted);
  account.usual_cost = sorted[sorted.size() / 2];
}

void Dealer::note_returned(int rank, std::uint64_t count) {
  Account& account = accounts_[rank];
  account.held -= count;
  account.is_drained = count == 0;
  if (account.owed.count > 0) accounts_[account.owed.rank].patient_until = 0;
  account.owed = {0, 0};
}

void Dealer::note_round_trip(int rank, double seconds) {
  accounts_[rank].round_trip = std::clamp(seconds, 0.0, accounts_[rank].round_trip);
}

// Most slow letters were large or interrupted, so the estimate rises only slowly.
void Dealer::note_letter_cost(double seconds) {
  letter_cost_ = std::min(seconds, letter_cost_ * 1.02 + 1e-8);
}

Dealer::Plan Dealer::plan(double now, const Supply& supply) {
  set_quotas(now, supply);
  Plan plan;
  Account& host = accounts_[0];
  if (host.held == 0 && host.quota > 0) {
    double share = static_cast<double>(host.quota) * host.cost;
    double seconds = std::clamp(ranks() > 1 ? share / 4 : share, least_work, grain_time());
    plan.own = std::clamp<std::uint64_t>(whole(seconds / host.cost), 1, host.quota);
  }
  std::uint64_t kept = has_deputies_ ? plan.own : host.quota;
  kept = std::min(kept - std::min(kept, supply.coming), supply.ready);
  plan.deals = deal(supply.ready - kept);

  host.promised += supply.ready;
  for (const Move& deal : plan.deals) host.promised -= deal.count;
  if (supply.coming == 0) plan.recalls = recall(now);
  return plan;
}

void Dealer::set_quotas(double now, const Supply& supply) {
  auto unfinished = static_cast<double>(supply.ready) + static_cast<double>(supply.coming);
  double silence = 2 * grain_time();
  double speed = 0;
  for (int rank = first_worker(); rank < ranks(); ++rank) {
    Account& account = accounts_[rank];
    // A rank that is overdue is in a long item, and counts as that slow until it is heard from.
    double overdue = account.held > 0 ? now - account.busy_since - silence - account.delay() : 0;
    account.cost = std::max(account.usual_cost, overdue);
    if (rank == 0) account.cost *= 1 + serving_load();
    account.promised = account.held;
    unfinished += static_cast<double>(account.held);
    speed += 1 / account.cost;
  }
  // Shares round up by a typical item's time, so that a slow rank gets no item at the very end.
  double rounding = (ranks() - first_worker()) / speed;
  double time_left = unfinished / speed;
  auto share_of = [&](const Account& account) {
    return (time_left + rounding * (1 - 1e-6)) / account.cost;
  };

  Account& host = accounts_[0];
  host.promised = host.held;
  host.quota = host_works_ ? whole(share_of(host)) : 0;
  std::uint64_t kept = std::max(host_keeps_at_least * whole(1 + shortest_grain / host.cost),
                                host.quota / host_keeps_one_in);
  if (!has_deputies_ && ranks() > 1 && kept < host.quota) {
    host.quota = kept;
    double agents_speed = std::max(speed - 1 / host.cost, speed * 1e-9);
    time_left = std::max(time_left, (unfinished - static_cast<double>(kept)) / agents_speed);
  }
  for (int rank = 1; rank < ranks(); ++rank) {
    accounts_[rank].quota = quota_of(accounts_[rank], share_of(accounts_[rank]), supply);
  }
}

std::uint64_t Dealer::quota_of(const Account& agent, double share, const Supply& supply) const {
  // One item runs, and the rest must last for `seconds` after it.
  auto lasting = [&](double seconds) {
    return 1 + std::ceil((seconds + trips_covered * agent.delay()) / agent.cost);
  };
  if (has_deputies_ || !host_works_) {
    double silence = 2 * grain_time() + ticks_of_silence * Deputy::tick.count();
    share = std::min(share, std::clamp(share / 2, lasting(least_work), lasting(silence)));
  }
  std::uint64_t fitting = supply.fitting / (ranks() - 1);
  return std::min(whole(share), std::clamp(fitting, least_quota, largest_quota));
}

std::vector<Dealer::Move> Dealer::deal(std::uint64_t spare) {
  std::vector<Move> deals;
  for (int rank = 1; rank < ranks() && spare > 0; ++rank) {
    const Account& agent = accounts_[rank];
    bool is_low = agent.held + std::max<std::uint64_t>(agent.quota / 4, 1) <= agent.quota;
    if (is_low) deals.push_back({rank, 0});
  }
  std::ranges::sort(deals, {}, [&](const Move& deal) {
    return accounts_[deal.rank].time_in_hand() + accounts_[deal.rank].cost;
  });
  auto fill_to = [&](auto level) {
    for (Move& deal : deals) {
      Account& agent = accounts_[deal.rank];
      std::uint64_t count =
          std::min(std::max(level(agent), agent.promised) - agent.promised, spare);
      deal.count += count;
      agent.promised += count;
      spare -= count;
    }
  };
  // Quotas are rounded up, so there may not be enough for the last item of each.
  fill_to([](const Account& /*agent*/) { return std::uint64_t{1}; });
  fill_to([](const Account& agent) { return agent.quota - 1; });
  fill_to([](const Account& agent) { return agent.quota; });
  std::erase_if(deals, [](const Move& deal) { return deal.count == 0; });
  return deals;
}

std::uint64_t Dealer::worth_moving(const Account& giver, const Account& taker) const {
  // Without a deputy, the giver answers only once the item that holds it up has ended.
  double cost = has_deputies_ ? giver.cost : giver.usual_cost;
  auto held = static_cast<double>(giver.held);
  double lead = held * cost - taker.time_in_hand();
  if (lead < least_work) return 0;
  double for_equal_finish = lead / (cost + taker.cost) + 0.25;
  double unstarted = held - (2 * (giver.delay() + taker.delay()) + least_work) / cost;
  std::uint64_t wanted = whole(std::min({for_equal_finish, unstarted, held - 1}));
  wanted = std::min(wanted, taker.quota - taker.promised);
  // What a slow rank holds past its own quota comes back too, for the next that run short.
  double surplus = held - static_cast<double>(giver.quota + 1) * giver.cost / cost;
  return wanted > 0 ? std::max(wanted, whole(surplus)) : 0;
}

std::vector<Dealer::Move> Dealer::recall(double now) {
  std::vector<int> poor;
  std::vector<int> rich;
  for (int rank = first_worker(); rank < ranks(); ++rank) {
    const Account& account = accounts_[rank];
    bool is_busy_host = rank == 0 && account.held > 0;
    if (2 * account.promised < account.quota) {
      if (now >= account.patient_until && !is_busy_host) poor.push_back(rank);
    } else if (rank > 0 && account.held > 1 && account.owed.count == 0 && !account.is_drained) {
      rich.push_back(rank);
    }
  }
  std::vector<Move> recalls;
  if (poor.empty()) return recalls;
  auto time_in_hand = [&](int rank) { return accounts_[rank].time_in_hand(); };
  std::ranges::sort(poor, std::less{}, time_in_hand);
  std::ranges::sort(rich, std::greater{}, time_in_hand);
  for (int rank : poor) {
    if (recalls.size() == rich.size()) break;
    Account& taker = accounts_[rank];
    Account& giver = accounts_[rich[recalls.size()]];
    std::uint64_t count = worth_moving(giver, taker);
    if (count == 0) continue;
    giver.owed = {rank, count};
    taker.patient_until = now + 2 * (giver.usual_cost + grain_time() + giver.delay());
    recalls.push_back({rich[recalls.size()], count});
  }
  return recalls;
}

}  // namespace granule::mapping
