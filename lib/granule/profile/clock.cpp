#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <granule/profile/clock.hpp>
#include <string_view>

namespace granule::profile {

Clock Clock::start() {
  std::array<char, 16> source{};
  int file = ::open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY);
  Clock clock;
  clock.counts_cycles_ =
      ::read(file, source.data(), source.size()) == 4 && std::string_view(source.data()) == "tsc\n";
  ::close(file);
  clock.origin_ = clock.read_both();
  return clock;
}

double Clock::seconds_per_tick() const {
  Reading last = read_both();
  return std::chrono::duration<double>(last.time - origin_.time).count() /
         static_cast<double>(last.ticks - origin_.ticks);
}

Clock::Reading Clock::read_both() const {
  // The process may lose its core between any two readings, but hardly in every attempt.
  Reading best;
  Ticks narrowest = INT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    Reading reading{now(), std::chrono::steady_clock::now()};
    if (Ticks width = now() - reading.ticks; width < narrowest) {
      narrowest = width;
      best = reading;
    }
  }
  return best;
}

}  // namespace granule::profile
