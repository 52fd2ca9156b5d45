#pragma once

// Starts an Open MPI job with no ssh. Rank 0's host runs mpirun, which launches nothing elsewhere
// but says where it listens. That is the ticket, with which each other host starts its own orted.

#include "grid/protocol.hpp"
#include "host/sandbox.hpp"

namespace app::host {

/// Adds the command that runs this host's rank, and MPI's settings. Of the order it takes only
/// numbers and addresses. Throws if the ticket is malformed.
void add_mpi_job(Contents& contents, const grid::RunOrder& order);

/// The ticket, if this is the line in which mpirun says where it listens; or else null.
grid::Json ticket_in(const std::string& line);

/// Why this machine cannot run MPI in a sandbox, or "". It finds out by trying.
std::string obstacle_to_running(const Allowance& allowance);

}  // namespace app::host
