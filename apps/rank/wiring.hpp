#pragma once

#include <granule/core/session.hpp>

namespace app::rank {

/// Collective. MPI connects two ranks at their first message, so this sends one each way between
/// every pair. When it returns, this rank needs no other connection.
void wire_every_pair(granule::Group& ranks);

}  // namespace app::rank
