#include <granule/lines/algorithms.hpp>
#include <granule/lines/transfer.hpp>
#include <numeric>

namespace granule::lines {
namespace {

std::uint64_t least_of_all(Group& group, std::uint64_t own) {
  return group.all_reduce(own, [](std::uint64_t a, std::uint64_t b) { return std::min(a, b); });
}

std::vector<Tally> totals_of(Group& group, const std::vector<Tally>& own) {
  return group.all_reduce(own, [](std::vector<Tally> sums, const std::vector<Tally>& more) {
    add_tallies(sums, more);
    return sums;
  });
}

Splitters common_splitters(Group& group, const Text& share, const Engine& engine) {
  const Order& order = engine.order();
  const auto agents = static_cast<std::size_t>(group.size());
  Tally own = estimate(share, order.delimiter());
  std::size_t count = engine.splitter_count(totals_of(group, {own})[0], share.size());
  // Agents get whole buckets, so equal loads need many for each.
  count = std::clamp(least_of_all(group, count), std::min(16 * agents, Splitters::most),
                     Splitters::most);

  std::size_t memory = least_of_all(group, engine.budget().sample) / agents;
  Sample sample = take_sample(share, own, order, Engine::sample_size(count) / agents, memory);
  if (footprint(order, sample.tally) > memory) sample = {};
  Sample all;
  for (const std::string& text : group.all_gather(std::string(sample.text()))) {
    text.copy(all.memory.reserve(all.tally.bytes + text.size()) + all.tally.bytes, text.size());
    all.tally +=
        {text.size(), static_cast<std::uint64_t>(std::ranges::count(text, order.delimiter()))};
  }
  return {order, std::move(all), count};
}

/// Which agent sorts which buckets, and when. Each has consecutive buckets, of about equal cost,
/// and takes them in rounds so that what it receives stays in memory.
class Schedule {
 public:
  Schedule(std::vector<Tally> totals, std::size_t agents, std::uint64_t round_size)
      : totals_(std::move(totals)) {
    std::vector<std::uint64_t> costs{0};
    for (std::size_t bucket = 0; bucket < totals_.size(); ++bucket) {
      // Sorting a line takes as long as moving this many bytes. Every other bucket needs none.
      std::uint64_t per_line = bucket % 2 == 0 ? 48 : 0;
      costs.push_back(costs.back() + totals_[bucket].bytes + per_line * totals_[bucket].lines);
    }
    rounds_ =
        std::min(bytes_before(totals_.size()) / agents / round_size, totals_.size() / agents) + 1;
    std::size_t parts = agents * rounds_;
    for (std::size_t part = 0; part < parts; ++part) {
      cuts_.push_back(std::ranges::lower_bound(costs, costs.back() / parts * part) - costs.begin());
    }
    cuts_.push_back(totals_.size());
  }

  std::size_t rounds() const { return rounds_; }
  /// The first bucket of a round, which is the end of the round before.
  std::size_t first(std::size_t agent, std::size_t round) const {
    return cuts_[agent * rounds_ + round];
  }
  const std::vector<Tally>& totals() const { return totals_; }

  std::uint64_t bytes_before(std::size_t bucket) const {
    return std::accumulate(totals_.data(), totals_.data() + bucket, std::uint64_t{0},
                           [](std::uint64_t sum, Tally tally) { return sum + tally.bytes; });
  }

 private:
  std::vector<Tally> totals_;
  std::size_t rounds_;
  std::vector<std::size_t> cuts_;
};

/// Brings an agent its buckets from all the others, a round at a time.
class Exchange {
 public:
  Exchange(Group& group, const Buckets& own, const Schedule& schedule, Engine& engine)
      : group_(&group), own_(&own), schedule_(&schedule), engine_(&engine) {}

  /// Collective. The result is valid until the next call.
  Buckets fetch(std::size_t round) {
    const int agents = group_->size();
    const int self = group_->rank();
    std::size_t first = schedule_->first(self, round);
    std::size_t last = schedule_->first(self, round + 1);
    const Tally* totals = schedule_->totals().data();
    Buckets buckets{.tallies = {totals + first, totals + last}, .first = first};
    buckets.spools.push_back(engine_->new_spool());
    received_ = 0;

    std::vector<std::vector<Run>> runs(agents);
    runs[self] = runs_for(self, round);
    for (int step = 1; step < agents; ++step) {
      int to = (self + step) % agents;
      int from = (self + agents - step) % agents;
      runs[from] = shift_runs(to, runs_for(to, round), from, *buckets.spools[0]);
    }
    // In the order of the input, so that equal lines stay in it.
    for (auto& some : runs) std::ranges::move(some, std::back_inserter(buckets.runs));
    return buckets;
  }

 private:
  std::vector<Run> runs_for(int agent, std::size_t round) const {
    std::size_t first = schedule_->first(agent, round);
    std::size_t last = schedule_->first(agent, round + 1);
    std::vector<Run> runs;
    for (const Run& run : own_->runs) {
      if (run.starts[last] > run.starts[first]) runs.push_back(run.slice(first, last));
    }
    return runs;
  }

  std::vector<Run> shift_runs(int to, std::vector<Run> outgoing, int from, Spool& overflow) {
    using Tables = std::vector<std::vector<std::uint64_t>>;
    Tables our_tables;
    Text ours;
    for (Run& run : outgoing) {
      our_tables.push_back(std::move(run.starts));
      ours.append(run.text);
    }
    Tables their_tables;
    group_->shift(to, our_tables, from, their_tables);
    Text theirs;
    shift_text(*group_, to, ours, from,
               [&](std::string_view bytes) { theirs.append(store(bytes, overflow)); });
    ours.discard();

    std::vector<Run> incoming;
    std::uint64_t used = 0;
    for (auto& starts : their_tables) {
      Text text = theirs.slice(used, used + starts.back());
      used += starts.back();
      incoming.push_back({std::move(text), std::move(starts)});
    }
    return incoming;
  }

  Extent store(std::string_view bytes, Spool& overflow) {
    std::size_t capacity = engine_->budget().received;
    if (received_ + bytes.size() > capacity) return overflow.append(bytes);
    bytes.copy(memory_.reserve(capacity) + received_, bytes.size());
    received_ += bytes.size();
    return {.memory = memory_.data(), .offset = received_ - bytes.size(), .size = bytes.size()};
  }

  Group* group_;
  const Buckets* own_;
  const Schedule* schedule_;
  Engine* engine_;
  Buffer memory_;
  std::size_t received_ = 0;
};

Buckets partition_share(Agent& agent, HeldText share, Engine& engine) {
  auto region = agent.region("partition");
  Splitters splitters = common_splitters(agent.group(), share.text, engine);
  return partition_input(std::move(share), splitters, engine);
}

}  // namespace

void sample_sort(Agent& agent, HeldText share, Engine& engine, OutputPart& part) {
  Group& group = agent.group();
  const Buckets own = partition_share(agent, std::move(share), engine);
  const Schedule schedule(totals_of(group, own.tallies), group.size(),
                          least_of_all(group, engine.budget().received));

  std::uint64_t begin = schedule.bytes_before(schedule.first(group.rank(), 0));
  std::uint64_t end = schedule.bytes_before(schedule.first(group.rank(), schedule.rounds()));
  // Dropped repeats move all parts but the host's.
  bool place_is_known = !engine.order().unique() || part.is_hosts();
  Sink sink =
      part.sink(place_is_known ? std::optional(OutputPart::Place{begin, end}) : std::nullopt);
  Stage stage = engine.begin_stage("sorting", end - begin);
  Exchange exchange(group, own, schedule, engine);
  for (std::size_t round = 0; round < schedule.rounds(); ++round) {
    Buckets buckets = [&] {
      auto region = agent.region("exchange");
      return exchange.fetch(round);
    }();
    auto region = agent.region("sort buckets");
    engine.sort(buckets, sink, stage);
  }
}

}  // namespace granule::lines
