#pragma once

// What a profiled program shares with `granule profile`, which outlives it.

#include <array>
#include <granule/profile/functions.hpp>
#include <granule/profile/timeline.hpp>
#include <type_traits>

namespace granule::profile {

/// Holds the path of the rank's `Ledger`, which ends in a slash and the program's process id.
inline constexpr const char* ledger_variable = "GRANULE_PROFILE_LEDGER";
/// Beside the ledger is a socket. The program stays connected until it has nothing more to record,
/// and is sent a byte once any report is out.
inline constexpr const char* socket_suffix = ".socket";

struct Traffic {
  std::uint64_t bytes = 0;
  std::uint64_t messages = 0;

  Traffic& operator+=(const Traffic& more) {
    bytes += more.bytes;
    messages += more.messages;
    return *this;
  }
};

struct CallTally {
  std::uint64_t calls = 0;
  Ticks time = 0;
  Traffic sent;
  Traffic received;
};

enum class State : std::uint8_t {
  before_mpi,
  other_mpi,
  /// The ledger `gathers`, but some ranks are not measured.
  ranks_missing,
  running,
  finalized,
  aborted,
  exited,
};

/// All that is measured on one rank. Its size is fixed.
struct Tally {
  int rank = 0;
  int ranks = 1;
  State state = State::before_mpi;
  /// The code of an abort, or the status of an exit.
  int code = 0;
  Ticks end = 0;
  double seconds_per_tick = 0;
  Timeline timeline;
  FunctionId latest_call{};
  std::array<CallTally, functions.size()> calls;

  CallTally& operator[](FunctionId id) { return calls[static_cast<int>(id)]; }

  void stop_at(const Clock& clock) {
    end = clock.now();
    seconds_per_tick = clock.seconds_per_tick();
  }
};

/// A file that the program maps, so that what was measured is there however it ends.
struct Ledger {
  bool dedicated_host = false;
  /// Whether `MPI_Finalize` collects every rank's `Tally`, and appends them to rank 0's ledger.
  bool gathers = false;
  /// If so, how long the ranks wait for each other at the start.
  std::chrono::seconds start_timeout{};
  /// Set once they are gathered. A rank elsewhere may crash or hang first.
  bool is_gathered = false;
  /// Set by the first process that starts MPI with this ledger.
  bool is_taken = false;
  Clock clock;
  /// With `State::other_mpi`, what that MPI calls itself.
  std::array<char, 80> other_mpi{};
  Tally tally;
};

static_assert(std::is_trivially_copyable_v<Ledger>);

}  // namespace granule::profile
