#pragma once

#include <chrono>

namespace granule {

/// A length of time. Any `std::chrono` duration converts to it.
using Seconds = std::chrono::duration<double>;

/// How long a rank that threw waits for the others, before it aborts the job.
inline constexpr Seconds default_error_timeout{600.0};

}  // namespace granule
