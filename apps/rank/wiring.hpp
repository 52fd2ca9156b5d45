#pragma once

#include <granule/core/mpi.hpp>

namespace app::rank {

/// Collective. MPI connects two ranks at their first message, so this sends one each way between
/// every pair. When it returns, no rank needs another connection.
void wire_every_pair(MPI_Comm comm);

}  // namespace app::rank
