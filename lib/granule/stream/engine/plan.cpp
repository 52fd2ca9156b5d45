#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <granule/stream/engine/plan.hpp>

namespace granule::stream::engine {
namespace {

// The least time that a run can take on some number of ranks, if only its work counts.
struct Bound {
  double seconds = 0;
  /// The rank whose anchors set it, or `anywhere` if all ranks are kept busy.
  int rank = anywhere;
};

Bound bound_on(int ranks, std::span<const int> homes, std::span<const StageRow> rows) {
  std::vector<double> loads(ranks);
  double total = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    total += rows[index].busy;
    if (homes[index] != anywhere) loads[homes[index]] += rows[index].busy;
  }
  auto heaviest = std::ranges::max_element(loads);
  if (total / ranks > *heaviest) return {total / ranks};
  return {*heaviest, static_cast<int>(heaviest - loads.begin())};
}

}  // namespace

const char* name_of(Kind kind) {
  constexpr std::array names{"source", "map", "filter", "stage", "sink", "scan"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<int> place(std::span<const Stage> stages, int ranks) {
  std::int64_t anchors = std::ranges::count_if(stages, &Stage::is_anchor);
  std::vector<int> homes;
  std::int64_t earlier = 0;
  for (const Stage& stage : stages) {
    if (stage.rank && (*stage.rank < 0 || *stage.rank >= ranks)) {
      throw Error(fmt::format(
          "the {} '{}' is pinned to rank {}, but the ranks are 0 to {}", name_of(stage.kind),
          stage.name.empty() ? name_of(stage.kind) : stage.name, *stage.rank, ranks - 1));
    }
    auto spread =
        anchors > ranks ? earlier * ranks / anchors : earlier * (ranks - 1) / (anchors - 1);
    homes.push_back(stage.is_anchor() ? stage.rank.value_or(
                                            stage.starting_rank.value_or(static_cast<int>(spread)))
                                      : anywhere);
    earlier += stage.is_anchor() ? 1 : 0;
  }
  return homes;
}

std::size_t fingerprint(std::span<const Stage> stages) {
  std::size_t hash = 0;
  for (const Stage& stage : stages) {
    boost::hash_combine(hash, static_cast<int>(stage.kind));
    boost::hash_combine(hash, stage.rank.value_or(anywhere));
    boost::hash_combine(hash, stage.output != nullptr ? stage.output->id() : 0);
  }
  return hash;
}

StreamReport summarize(std::span<const Stage> stages,
                       const std::vector<std::vector<StageCounters>>& counters_by_rank) {
  StreamReport report;
  report.ranks = static_cast<int>(counters_by_rank.size());
  std::vector<int> homes = place(stages, report.ranks);
  for (std::size_t index = 0; index < stages.size(); ++index) {
    StageRow& row = report.stages.emplace_back();
    row.kind = name_of(stages[index].kind);
    row.name = stages[index].name.empty() ? row.kind : stages[index].name;
    for (int rank = 0; rank < report.ranks; ++rank) {
      const StageCounters& counters = counters_by_rank[rank][index];
      if (counters.items > 0 || rank == homes[index]) row.add(rank, counters);
    }
  }
  report.items = report.stages.back().items;

  Bound bound = bound_on(report.ranks, homes, report.stages);
  double heaviest = -1;
  for (std::size_t index = 0; index < stages.size(); ++index) {
    bool competes = bound.rank == anywhere || bound.rank == homes[index];
    if (!competes || report.stages[index].busy <= heaviest) continue;
    heaviest = report.stages[index].busy;
    report.bottleneck = index;
  }
  Bound with_more = bound_on(report.ranks + 1, place(stages, report.ranks + 1), report.stages);
  report.time_saved_by_another_rank = std::max(bound.seconds - with_more.seconds, 0.0);
  return report;
}

}  // namespace granule::stream::engine
