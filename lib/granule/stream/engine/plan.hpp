#pragma once

#include <granule/measure/stream_report.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

/// Where a stage that is no anchor runs.
inline constexpr int anywhere = -1;

/// As reports and manifests spell it.
const char* name_of(Kind kind);

/// The rank of each stage. Anchors that are not pinned are spread evenly, in their order, from rank
/// 0 to the last. Throws `Error` if a stage is pinned to a rank that does not exist.
std::vector<int> place(std::span<const Stage> stages, int ranks);

/// Equal on ranks that run the same pipeline.
std::size_t fingerprint(std::span<const Stage> stages);

/// Sums up a run from each rank's counters, and works out what held it back. Leaves out the times
/// of the whole.
StreamReport summarize(std::span<const Stage> stages,
                       const std::vector<std::vector<StageCounters>>& counters_by_rank);

}  // namespace granule::stream::engine
