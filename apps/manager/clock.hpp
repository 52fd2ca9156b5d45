#pragma once

#include <chrono>

namespace app::manager {

/// For time-outs. The present is passed in wherever one is judged, so that tests need not wait.
using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

/// Seconds since 1970, for what is shown and stored.
inline double calendar_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace app::manager
