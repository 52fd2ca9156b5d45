#pragma once

// What the daemon and `granule-sandbox`, its agent inside a sandbox, agree on.

#include <cstddef>

namespace app::host::inside {

inline constexpr const char* agent = "/granule/granule-sandbox";
inline constexpr const char* rank_program = "/granule/granule-rank";
inline constexpr const char* job_file = "/granule/job.json";

/// The only place that can be written.
inline constexpr const char* scratch = "/tmp";
inline constexpr const char* outputs = "/tmp/outputs";
/// Where the rank's parent calls the daemon. It is handed the link and the log, and answers with
/// the rank's wait status.
inline constexpr const char* door = "/tmp/.door";

/// The rank's descriptor for its link to the daemon.
inline constexpr int link_descriptor = 3;

/// The descriptors that the first process passes to the daemon, in order.
enum Handle : std::size_t {
  gate_handle,
  door_handle,
  door_path_handle,
  outputs_handle,
  proc_handle,
  handle_count
};

/// The first process ends the sandbox if the daemon is silent for this long.
inline constexpr int longest_silence_ms = 10'000;

}  // namespace app::host::inside
