#pragma once

#include <algorithm>
#include <granule/stream/balance/messages.hpp>

namespace granule::stream::engine {

/// What it costs to send items between ranks. That is taken to be a copy in memory, until all ranks
/// are seen to wait while the traffic has stopped growing: then the links set the pace.
class Network {
 public:
  explicit Network(int ranks) : busy_(ranks), bytes_(ranks) {}

  /// For each of the two ranks.
  double seconds_per_byte() const { return seconds_per_byte_; }

  void add(int rank, const Reading& change) {
    if (change.items > 0) busy_[rank] += change.busy;
    bytes_[rank] += static_cast<double>(change.bytes_out);
    items_ += change.items;
  }

  /// Returns whether the cost has changed.
  bool review(double now) {
    constexpr double least_spell = 0.5;
    constexpr std::uint64_t items_for_each_rank = 16;
    constexpr double most_busy = 0.6;
    constexpr double least_rate = 500e3;
    constexpr double most_growth = 1.2;
    constexpr int spells_to_be_certain = 3;
    double spell = now - reviewed_at_;
    if (spell < least_spell || items_ < items_for_each_rank * busy_.size()) return false;
    double rate = std::ranges::max(bytes_) / spell;
    bool is_limiting = std::ranges::max(busy_) < most_busy * spell && rate > least_rate &&
                       rate < most_growth * last_rate_;
    limited_spells_ = is_limiting ? limited_spells_ + 1 : 0;
    last_rate_ = rate;
    reviewed_at_ = now;
    items_ = 0;
    std::ranges::fill(busy_, 0);
    std::ranges::fill(bytes_, 0);
    if (limited_spells_ != spells_to_be_certain) return false;
    seconds_per_byte_ = 1 / (2 * rate);
    return true;
  }

 private:
  double seconds_per_byte_ = 1 / 8e9;
  // Since the last review, by rank.
  std::vector<double> busy_;
  std::vector<double> bytes_;
  std::uint64_t items_ = 0;
  double reviewed_at_ = 0;
  double last_rate_ = 0;
  int limited_spells_ = 0;
};

}  // namespace granule::stream::engine
