#pragma once

#include <granule/measure/stream_report.hpp>
#include <granule/stream/engine/plan.hpp>

namespace granule::stream::engine {

/// What one rank knows of a run, once it has ended.
struct Outcome {
  // By stage.
  std::vector<StageCounters> counters;
  std::vector<std::uint32_t> arrivals;
  /// Seconds until this rank's last task ended.
  double time = 0;

  // These are known on the sink's rank.
  double first_item_time = 0;
  bool stopped = false;
  /// As they were ordered. A scan may have ended before it could make its last.
  std::vector<StageMove> moves;
  std::vector<SlowRank> slow_ranks;

  void serialize(auto& archive, unsigned /*version*/) {
    archive & counters & arrivals & time & first_item_time & stopped & moves & slow_ranks;
  }
};

/// Sums up a run from each rank's outcome, and works out what held it back.
StreamReport summarize(const Plan& plan, std::span<const Outcome> outcomes);

}  // namespace granule::stream::engine
