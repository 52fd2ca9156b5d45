#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <granule/core/seconds.hpp>
#include <optional>

namespace granule {

/// A count given as any integer, so that `{.unit = width}` needs no cast.
struct Count {
  template <std::integral Integer>
  constexpr Count(Integer count) : value(static_cast<std::int64_t>(count)) {}

  std::int64_t value;
};

/// The last argument of `run` and of a `Meter`.
struct RunOptions {
  /// The host only distributes and gathers. Must be the same on all ranks, and needs two of them.
  bool dedicated_host = false;
  /// Blocks are cut only at multiples of this many items. Only the host's is used.
  Count unit = 1;
  /// The seconds that the job takes without Granule, for `true_speedup`. Only the host's is used.
  std::optional<double> serial_time = std::nullopt;
  /// How long a rank that threw waits for the others, before it aborts the job.
  Seconds error_timeout = default_error_timeout;
  /// Gives the time in seconds, in place of the machine's clock.
  std::function<double()> clock = nullptr;
};

}  // namespace granule
