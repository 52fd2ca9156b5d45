#pragma once

#include <granule/core/group.hpp>
#include <granule/lines/input.hpp>

/// Gives each agent its share of the input. An agent reads in place whatever lies in a file that it
/// can open too, and the host sends it the rest.
namespace granule::lines {

/// On the host. Cuts `input` into a share of whole lines for each rank from `first_agent` on, and
/// returns the host's own, which is empty if it is no agent. The others must call `receive_share`.
HeldText distribute_shares(Group& group, int first_agent, HeldText input, Engine& engine);

/// On every other rank.
HeldText receive_share(Group& group, bool shares_files, Engine& engine);

}  // namespace granule::lines
