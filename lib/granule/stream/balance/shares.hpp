#pragma once

#include <granule/measure/stream_report.hpp>
#include <optional>

namespace granule::stream::engine {

/// How a map's items are divided among the ranks. Nobody orders them about: they go where there is
/// room. So after a change that should shift them, this looks for where they have gone.
class Shares {
 public:
  Shares(std::size_t stage, int ranks) : stage_(stage), before_(ranks), after_(ranks) {}

  void add(int rank, double items, double now);
  /// Starts to compare, unless it is doing so already.
  void watch(const char* cause, double now);
  /// Once it has seen enough: the move, if a rank has lost at least half of its share.
  std::optional<StageMove> conclude(double now);

 private:
  std::size_t stage_;
  /// Items by rank. The older ones fade.
  std::vector<double> before_;
  std::vector<double> after_;
  /// Null unless it is comparing.
  const char* cause_ = nullptr;
  double watched_since_ = 0;
  double faded_at_ = 0;
};

}  // namespace granule::stream::engine
