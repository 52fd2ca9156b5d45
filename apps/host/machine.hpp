#pragma once

#include <cstdint>

#include "grid/client.hpp"
#include "grid/protocol.hpp"

namespace app::host {

/// What does not change: the processor, the memory and Granule's version.
grid::Machine describe_machine();

/// Sets `load` and `free_memory`.
class LoadGauge {
 public:
  /// The load is the mean since the last reading, of half a second or more. The first has none.
  void read_into(grid::Machine& machine);

 private:
  std::uint64_t ticks_ = 0;
  std::uint64_t idle_ticks_ = 0;
};

/// Sets `latency` and `bandwidth`, by timing calls to the manager for about a second at most.
void measure_link(grid::Client& manager, grid::Machine& machine, const std::stop_token& stop);

}  // namespace app::host
