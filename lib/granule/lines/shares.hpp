#pragma once

#include <granule/core/group.hpp>
#include <granule/lines/input.hpp>

/// Gives each agent its share of the input. An agent reads in place whatever lies in a file that it
/// can open too, and the host sends it the rest.
namespace granule::lines {

/// On the host. Cuts `input` into a share of whole lines for each agent, and returns the host's
/// own, which is empty unless it works. The others must call `receive_share`.
HeldText distribute_shares(Group& group, bool host_works, HeldText input, Engine& engine);

/// On every other rank.
HeldText receive_share(Group& group, bool shares_files, Engine& engine);

}  // namespace granule::lines
