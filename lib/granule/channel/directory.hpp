#pragma once

#include <granule/channel/hub.hpp>

namespace granule::channel {

/// Where one end of a standalone channel belongs.
struct Connection {
  std::shared_ptr<Hub> hub;
  /// The other rank, as the hub numbers it.
  int peer;
  std::uint64_t link;
};

enum class Direction { out, in };

/// Not collective. The nth connection out to a rank matches the nth that it makes in from this one,
/// with the same communicator and `tag`. Throws `Error` if there is no such rank.
Connection connect(MPI_Comm comm, int peer, int tag, Direction direction);

}  // namespace granule::channel
