#pragma once

#include <granule/stream/control.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

/// Called on every rank after a run that ended well, with the rank of the sink.
using Epilogue = std::function<void(Group& group, int sink_rank)>;

/// Collective. Runs a source, any number of other stages and a sink, each of which must take what
/// the one before it writes. The error rule holds.
StreamReport run(MPI_Comm comm, std::span<const Stage> stages, const RunOptions& options,
                 const Epilogue& epilogue = {});

}  // namespace granule::stream::engine
