#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace granule {

/// One MPI function, summed over all ranks.
struct CallTime {
  std::string name;
  std::uint64_t calls = 0;
  double time = 0;
  /// The greatest time of one rank.
  double longest_time = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;

  bool operator==(const CallTime&) const = default;
};

/// What `granule profile` adds to a report.
struct Profile {
  std::string program;
  /// Why the report covers less than the whole run, or "".
  std::string cut_short;
  /// For each row, the time between failed polls. It counts as work, though it may be waiting.
  std::vector<double> possible_waiting_times;
  /// The costliest first.
  std::vector<CallTime> calls;

  bool operator==(const Profile&) const = default;
};

}  // namespace granule
