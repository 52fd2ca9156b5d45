#pragma once

#include <functional>
#include <granule/channel/hub.hpp>

namespace granule::channel {

/// Where one end of a standalone channel belongs.
struct Connection {
  std::shared_ptr<Hub> hub;
  /// The hub's communicator, and the other rank as that numbers it.
  MPI_Comm comm = MPI_COMM_NULL;
  int peer = 0;
  std::uint64_t link = 0;

  /// Waits until `done()`. Returns false if the other rank ends first. Inside a run it throws the
  /// run's error, since that rank may have thrown before it made its end.
  bool wait_for_peer(const std::function<bool()>& done) const;
};

enum class Direction { out, in };

/// Not collective. The nth connection out to a rank matches the nth that it makes in from this one,
/// with the same communicator and `tag`. Throws `Error` if there is no such rank.
Connection connect(MPI_Comm comm, int peer, int tag, Direction direction);

}  // namespace granule::channel
