#pragma once

#include <deque>

#include "manager/pipeline.hpp"

namespace app::manager {

/// Turns the counters that a run's ranks send into rates and shares of time.
class Live {
 public:
  /// Ignores progress that is no newer than the rank's last.
  void add(int rank, grid::Progress progress);

  /// What the API calls `live`: of the last moments, or of the whole run. Null before any progress.
  Json view(const Pipeline& pipeline, const std::vector<std::string>& hosts, bool whole) const;

 private:
  /// For each rank, from the start of its window to the present.
  std::map<int, std::deque<grid::Progress>> samples_;
  std::vector<grid::Move> moves_;
};

}  // namespace app::manager
