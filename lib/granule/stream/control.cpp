#include <granule/stream/control.hpp>

namespace granule::stream {

void Control::move(std::size_t stage, int rank) {
  std::scoped_lock lock(mutex_);
  requests_[stage] = rank;
  has_requests_ = true;
  alarm_ = true;
}

std::vector<StageCounters> Control::counters() const {
  std::scoped_lock lock(mutex_);
  std::vector<StageCounters> counters;
  counters.reserve(tallies_.size());
  for (const engine::Tally& tally : tallies_) counters.push_back(tally.counters());
  return counters;
}

Snapshot Control::snapshot() const {
  std::scoped_lock lock(mutex_);
  return snapshot_;
}

}  // namespace granule::stream
