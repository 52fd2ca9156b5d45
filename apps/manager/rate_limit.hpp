#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "manager/clock.hpp"

namespace app::manager {

/// Lets each caller make `rate` requests a second, and two seconds' worth at once.
class RateLimit {
 public:
  explicit RateLimit(double rate)
      : cost_(
            std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / rate))) {}

  bool admits(const std::string& caller, Instant now) {
    Instant& paid_off = paid_off_[caller];
    if (paid_off > now + std::chrono::seconds(2)) return false;
    paid_off = std::max(paid_off, now) + cost_;
    return true;
  }

  void forget_the_quiet(Instant now) {
    std::erase_if(paid_off_, [&](const auto& entry) { return entry.second < now; });
  }

 private:
  Clock::duration cost_;
  /// When each caller's requests so far will have been paid for.
  std::map<std::string, Instant> paid_off_;
};

}  // namespace app::manager
