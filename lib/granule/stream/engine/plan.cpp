#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <granule/stream/engine/plan.hpp>

namespace granule::stream::engine {
namespace {

void expect_rank(const Stage& stage, std::optional<int> rank, const char* wish, int ranks) {
  if (!rank || (*rank >= 0 && *rank < ranks)) return;
  throw Error(fmt::format("the {} '{}' {} rank {}, but the ranks are 0 to {}", name_of(stage.kind),
                          stage.name.empty() ? name_of(stage.kind) : stage.name, wish, *rank,
                          ranks - 1));
}

}  // namespace

const char* name_of(Kind kind) {
  constexpr std::array names{"source", "map", "filter", "stage", "sink", "scan"};
  return names.at(static_cast<std::size_t>(kind));
}

Plan::Plan(std::span<const Stage> pipeline, int rank_count)
    : stages(pipeline), ranks(rank_count), first_blocker(ranks, stages.size()) {
  std::int64_t anchors = std::ranges::count_if(stages, &Stage::is_anchor);
  std::int64_t earlier = 0;
  for (const Stage& stage : stages) {
    expect_rank(stage, stage.rank, "is pinned to", ranks);
    expect_rank(stage, stage.starting_rank, "is to start on", ranks);
    int home = anywhere;
    if (stage.is_anchor()) {
      auto spread =
          anchors > ranks ? earlier * ranks / anchors : earlier * (ranks - 1) / (anchors - 1);
      home = stage.rank.value_or(stage.starting_rank.value_or(static_cast<int>(spread)));
      ++earlier;
    }
    if (stage.may_block()) first_blocker[home] = std::min(first_blocker[home], homes.size());
    homes.push_back(home);
  }
}

std::size_t Plan::fingerprint() const {
  std::size_t hash = rebalances ? 1 : 0;
  for (const Stage& stage : stages) {
    boost::hash_combine(hash, static_cast<int>(stage.kind));
    boost::hash_combine(hash, stage.rank.value_or(anywhere));
    boost::hash_combine(hash, stage.starting_rank.value_or(anywhere));
    boost::hash_combine(hash, stage.output != nullptr ? stage.output->id() : 0);
  }
  return hash;
}

bool Plan::may_change() const {
  return ranks > 1 && std::ranges::any_of(stages, [&](const Stage& stage) {
           return stage.is_movable() || (rebalances && !stage.is_anchor());
         });
}

bool Plan::needs_deputy(int rank) const {
  if (!has_deputies) return false;
  int last_home = rank;
  for (std::size_t stage = first_blocker[rank]; stage < stages.size(); ++stage) {
    if (stages[stage].is_movable()) return true;
    if (rebalances && homes[stage] == anywhere && last_home != rank) return true;
    if (homes[stage] != anywhere) last_home = homes[stage];
  }
  return false;
}

}  // namespace granule::stream::engine
