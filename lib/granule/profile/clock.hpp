#pragma once

#include <chrono>
#include <cstdint>

namespace granule::profile {

using Ticks = std::int64_t;

/// A clock that all processes of a machine can share. It takes no time to start, because its rate
/// is found afterwards, over the whole run.
class Clock {
 public:
  /// Counts cycles where the kernel itself trusts them, and nanoseconds elsewhere.
  static Clock start();

  Ticks now() const {
#ifdef __x86_64__
    if (counts_cycles_) return static_cast<Ticks>(__builtin_ia32_rdtsc());
#endif
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  double seconds_per_tick() const;

 private:
  struct Reading {
    Ticks ticks = 0;
    std::chrono::steady_clock::time_point time;
  };

  Reading read_both() const;

  bool counts_cycles_ = false;
  Reading origin_;
};

}  // namespace granule::profile
