#pragma once

#include <cstdint>
#include <granule/core/mpi.hpp>

namespace granule::post {

/// How two ranks of a caller's communicator reach each other, when they cannot duplicate it because
/// its other ranks take no part.
struct SideDoor {
  /// A private duplicate of the world if there is one, or else the caller's communicator.
  MPI_Comm comm;
  /// Tags from this one on are Granule's.
  int first_tag;
  /// The other rank, in `comm`.
  int peer;
  /// Tells apart the caller's communicators that share `comm`. It is the same on both ranks.
  std::uint64_t identity;
};

/// Collective over the world, just after MPI has started. Makes the private duplicate.
void open_side_door();

/// Not collective.
SideDoor side_door_to(MPI_Comm comm, int peer);

/// Not collective, and never waits. Whether `peer` of a door's `comm` is known to have closed its
/// channels in MPI_Finalize. The first call asks it. Without a private duplicate it is never known.
bool has_left(MPI_Comm comm, int peer);
/// Answers the ranks that have asked. For a rank that waits for the others in MPI_Finalize.
void answer_knocks();

}  // namespace granule::post
