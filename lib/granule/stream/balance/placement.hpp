#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace granule::stream::engine {

/// Where a stage that is no anchor runs.
inline constexpr int anywhere = -1;

/// What the stages need for some length of the stream, and what the ranks offer.
struct Workload {
  struct StageLoad {
    /// On a rank that is not slow.
    double seconds = 0;
    /// What both ranks lose if the next anchor is on another.
    double crossing = 0;
    int home = anywhere;
    bool is_movable = false;
  };

  struct RankOffer {
    double slowness = 1;
    /// No later stage may come here, nor stay unless the anchor before it does.
    std::size_t closed_after = -1;
  };

  std::vector<StageLoad> stages;
  std::vector<RankOffer> ranks;

  std::vector<int> homes() const;
  /// The seconds that each rank needs for its anchors, if the stages have these homes.
  std::vector<double> anchored_times(std::span<const int> homes) const;
  /// The seconds that the ranks need if all are kept busy.
  double shared_time() const;
  /// The seconds that the ranks need, if the maps fill whatever time the anchors leave.
  double time(std::span<const int> homes) const;
};

/// The homes that need the least time, or else the present ones if no others need under `limit`.
/// Of nearly equal homes it prefers those with fewer moves, and then with more neighbours together.
/// It is exact for about ten movable stages. With more it returns the best of a few milliseconds.
std::vector<int> best_homes(const Workload& workload, double limit);

}  // namespace granule::stream::engine
