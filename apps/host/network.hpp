#pragma once

#include <string>
#include <vector>

#include "grid/protocol.hpp"

namespace app::host {

/// Why MPI may not use `address`, or "". Like the next function, it touches no network.
std::string objection_to_address(const std::string& address, bool allow_public);

/// Why the host at `own_address` may not join an MPI job with `peers`, or "".
std::string objection_to_peers(const std::string& own_address, const std::vector<grid::Peer>& peers,
                               bool allow_public);

/// The name of this machine's interface that has the IPv4 `address`, or "".
std::string interface_with(const std::string& address);

}  // namespace app::host
