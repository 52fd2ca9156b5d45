#pragma once

#include <cstdint>
#include <functional>
#include <granule/core/platform.hpp>

namespace granule::post {

/// What a rank has sent and received, apart from Granule's own bookkeeping.
struct Volume {
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t messages_sent = 0;
  std::uint64_t messages_received = 0;
};

/// Running totals of a rank's communication. Measure a stretch by the difference of two readings.
struct Ledger {
  /// Counts time as communication while it lives. Timers may nest.
  class Timer {
   public:
    explicit Timer(Ledger& ledger) : ledger_(ledger) {
      if (ledger_.open_timers++ == 0) ledger_.started = ledger_.now();
    }
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer() {
      if (--ledger_.open_timers == 0) ledger_.seconds += ledger_.now() - ledger_.started;
    }

   private:
    Ledger& ledger_;
  };

  double now() const { return clock ? clock() : platform::now(); }
  /// The seconds of communication up to `time`, with those of a timer that is still open.
  double seconds_at(double time) const { return seconds + (open_timers > 0 ? time - started : 0); }

  Volume volume;
  double seconds = 0;

  /// Replaces the platform's clock, if set.
  std::function<double()> clock;
  int open_timers = 0;
  double started = 0;
};

}  // namespace granule::post
