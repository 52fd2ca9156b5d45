#pragma once

// docs/grid-api.md states these. The size of a body is in grid/protocol.hpp.

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace app::manager::limits {

inline constexpr std::size_t connections = 4096;
/// From one address.
inline constexpr std::size_t connections_without_token = 256;
inline constexpr std::size_t head_bytes = 8192;
inline constexpr std::chrono::seconds time_without_token{10};
/// To send a request, or to take the next piece of a response.
inline constexpr std::chrono::seconds time_with_token{120};

/// Requests a second. Twice as many may come at once.
inline constexpr double rate_of_a_token = 500;
inline constexpr double rate_without_token = 100;

inline constexpr std::size_t hosts = 1000;
inline constexpr std::size_t name_bytes = 200;
inline constexpr std::size_t stages_in_a_pipeline = 64;
inline constexpr std::size_t stages_in_the_palette = 1000;
inline constexpr std::size_t manifest_bytes = 64 << 10;
inline constexpr std::size_t pipeline_bytes = 1 << 20;
inline constexpr int retries = 100;
inline constexpr std::size_t open_runs = 1000;
inline constexpr std::int64_t log_lines_of_a_run = 100'000;
inline constexpr std::size_t moves_of_a_run = 1000;
/// Output files may not take the disk's last bytes, which the database needs.
inline constexpr std::uint64_t disk_reserve = 256 << 20;

}  // namespace app::manager::limits
