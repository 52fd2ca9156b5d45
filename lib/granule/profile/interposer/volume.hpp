#pragma once

#include <granule/profile/interposer/arguments.hpp>
#include <granule/profile/interposer/members.hpp>
#include <granule/profile/ledger.hpp>

// How much data a call was given. MPI ignores some arguments on some ranks, and those may hold
// anything, so these read only what MPI has just read itself without an error.

namespace granule::profile {

struct Volume {
  Traffic sent;
  Traffic received;
};

/// One message of the size of `buffer`, or nothing if the function has no such buffer.
Traffic size_of(const Mpi& mpi, const Arguments& arguments, const Buffer& buffer);

/// What this rank puts into a collective and gets out of it, each as one message.
Volume collective_volume(const Mpi& mpi, const Arguments& arguments, const Members& members);

}  // namespace granule::profile
