#pragma once

#include <string>
#include <vector>

#include "grid/address.hpp"
#include "grid/protocol.hpp"

namespace app::host {

/// Why MPI may not use `address`, or "". Like the next function, it touches no network.
std::string objection_to_address(const std::string& address, bool allow_public);

/// Why the host at `own_address` may not join an MPI job with `peers`, or "".
std::string objection_to_peers(const std::string& own_address, const std::vector<grid::Peer>& peers,
                               bool allow_public);

/// The owner's `rules`, closed to the private networks that only this machine is on. It reaches the
/// manager at `remote` from `local`, and `chosen` is its --address, or "".
grid::DownloadRules kept_to_the_grid(grid::DownloadRules rules, const std::string& local,
                                     const std::string& remote, const std::string& chosen);

/// The name of this machine's interface that has the IPv4 `address`, or "".
std::string interface_with(const std::string& address);

}  // namespace app::host
