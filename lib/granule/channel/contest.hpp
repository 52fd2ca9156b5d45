#pragma once

#include <array>

namespace granule::channel {

/// Finds out which of two ways to send items is quicker, and now and then gives the other a turn.
class Contest {
 public:
  /// 0 or 1: the way for the next item.
  int way() const {
    int quicker = costs_[1] < costs_[0] ? 1 : 0;
    return stints_ % stints_between_trials == stints_between_trials - 1 ? 1 - quicker : quicker;
  }

  /// Says what that item took.
  void note(double cost) {
    // The first of a stint fill or drain the buffers, and so say nothing of the pace.
    if (++items_ > stint / 2) sum_ += cost;
    if (items_ < stint) return;
    costs_[way()] = sum_;
    sum_ = items_ = 0;
    ++stints_;
  }

 private:
  static constexpr int stint = 8;
  static constexpr unsigned stints_between_trials = 16;

  /// Of each way's last stint, or 0 if it has had none.
  std::array<double, 2> costs_{};
  double sum_ = 0;
  int items_ = 0;
  unsigned stints_ = 0;
};

}  // namespace granule::channel
