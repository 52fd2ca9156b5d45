#include "host/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>
#include <thread>

#include "common/command.hpp"
#include "host/usage.hpp"

namespace app::host {

grid::Machine describe_machine() {
  utsname system{};
  ::uname(&system);
  const ProcFile processor("/proc/cpuinfo");
  grid::Machine machine{.cpu = processor.text("model name"),
                        .architecture = system.machine,
                        .cores = static_cast<int>(std::thread::hardware_concurrency()),
                        .clock_mhz = processor.number("cpu MHz"),
                        .memory = ProcFile("/proc/meminfo").bytes("MemTotal"),
                        .version = version_number()};
  if (machine.cpu.empty()) machine.cpu = machine.architecture;
  // A processor that scales its clock is idling just now.
  if (double top_khz = 0;
      std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> top_khz) {
    machine.clock_mhz = top_khz / 1000;
  }
  return machine;
}

void LoadGauge::read_into(grid::Machine& machine) {
  machine.free_memory = ProcFile("/proc/meminfo").bytes("MemAvailable");

  std::ifstream statistics("/proc/stat");
  statistics.ignore(sizeof "cpu");
  std::array<std::uint64_t, 8> states{};
  for (std::uint64_t& state : states) statistics >> state;
  const std::uint64_t ticks = std::reduce(states.begin(), states.end());
  const std::uint64_t idle_ticks = states[3] + states[4];  // with nothing to do, or awaiting a disk

  constexpr std::uint64_t ticks_in_half_a_second = 50;
  if (ticks < ticks_ + ticks_in_half_a_second * machine.cores) return;
  const double idle = static_cast<double>(idle_ticks) - static_cast<double>(idle_ticks_);
  if (ticks_ > 0)
    machine.load = std::clamp(1 - idle / static_cast<double>(ticks - ticks_), 0.0, 1.0);
  ticks_ = ticks;
  idle_ticks_ = idle_ticks;
}

void measure_link(grid::Client& manager, grid::Machine& machine, const std::stop_token& stop) {
  const auto seconds_for = [&](std::size_t bytes) {
    const auto start = std::chrono::steady_clock::now();
    manager.stream({.path = fmt::format("/api/host/probe?bytes={}", bytes), .stop = stop},
                   [](std::string_view) {});
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  machine.latency = std::min({seconds_for(1), seconds_for(1), seconds_for(1)});
  // Each size opens TCP's window for the next, and a slow link is spared the large ones.
  double seconds = 0;
  for (std::size_t bytes = 1 << 16; bytes <= grid::largest_body && seconds < 0.3; bytes *= 4) {
    seconds = seconds_for(bytes);
    seconds = std::max(seconds - machine.latency, seconds / 2);
    machine.bandwidth = static_cast<double>(bytes) / seconds;
  }
}

}  // namespace app::host
