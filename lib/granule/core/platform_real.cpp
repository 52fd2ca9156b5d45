#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <granule/core/platform.hpp>
#include <string>
#include <thread>

#ifdef __x86_64__
#include <x86intrin.h>
#endif

namespace granule::platform {
namespace {

double system_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

#ifdef __x86_64__
// The cycle counter is read in half the time of the system's clock, which matters beside a message
// of 200 ns. It is used only where the kernel itself trusts it.
class Clock {
 public:
  Clock() {
    std::string source;
    std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
    if (source != "tsc") return;
    Reading first = read_both();
    sleep_for(1e-3);
    Reading last = read_both();
    origin_ = first.cycles;
    seconds_per_cycle_ =
        (last.seconds - first.seconds) / static_cast<double>(last.cycles - origin_);
  }

  double now() const {
    if (seconds_per_cycle_ == 0) return system_seconds();
    return static_cast<double>(cycles() - origin_) * seconds_per_cycle_;
  }

 private:
  struct Reading {
    std::int64_t cycles;
    double seconds;
  };

  static std::int64_t cycles() { return static_cast<std::int64_t>(__rdtsc()); }

  // Keeps the quickest of several tries, since the process may be interrupted in any one.
  static Reading read_both() {
    Reading best{};
    std::int64_t least_delay = INT64_MAX;
    for (int attempt = 0; attempt < 16; ++attempt) {
      std::int64_t before = cycles();
      double seconds = system_seconds();
      std::int64_t delay = cycles() - before;
      if (delay >= least_delay) continue;
      least_delay = delay;
      best = {before + delay / 2, seconds};
    }
    return best;
  }

  std::int64_t origin_ = 0;
  double seconds_per_cycle_ = 0;
};
#else
struct Clock {
  double now() const { return system_seconds(); }
};
#endif

constexpr unsigned polls_before_yielding = 64;
constexpr double spin_time = 2e-3;  // Napping sooner makes a loop of 1 ms steps twice as slow.
constexpr double nap_fraction = 1.0 / 32;
constexpr double longest_nap = 2e-3;
constexpr double busy_poll_time = 3e-6;  // A poll that takes longer has probably moved data.
constexpr double spin_after_busy_poll = 200e-6;
constexpr double spin_after_nap = 20e-6;
constexpr double slowest_polled_rate = 100e6;  // Bytes a second; slower links keep up with naps.

}  // namespace

bool simulated() { return false; }

double now() {
  static const Clock clock;
  return clock.now();
}

void charge(double /*operations*/) {}

void set_charging(bool /*on*/) {}

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void Wait::pause() {
  if (polls_ < polls_before_yielding) {
    if (++polls_ < polls_before_yielding) return;
    start_ = now();
    spin_until_ = spin_time;
    extra_spin_ = static_cast<double>(bytes_in_flight_) / slowest_polled_rate;
  }
  waited_ = now() - start_;
  double extended = waited_ + spin_after_busy_poll;
  if (extra_spin_ > 0 && waited_ - last_pause_ > busy_poll_time && extended > spin_until_) {
    extra_spin_ -= extended - spin_until_;
    spin_until_ = extended;
  }
  if (waited_ < spin_until_) {
    std::this_thread::yield();
    last_pause_ = now() - start_;
    return;
  }
  sleep_for(std::min(waited_ * nap_fraction, longest_nap));
  spin_until_ = now() - start_ + (extra_spin_ > 0 ? spin_after_nap : 0);
  // The first poll after a nap is slow in any case.
  last_pause_ = spin_until_;
}

bool Wait::test(MPI_Request& request, MPI_Status& status, MPI_Request* /*other*/) {
  int completed = 0;
  check_mpi(MPI_Test(&request, &completed, &status));
  if (completed == 0) pause();
  return completed != 0;
}

}  // namespace granule::platform
