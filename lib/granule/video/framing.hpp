#pragma once

// Not a public header.

#include <granule/files/file.hpp>

namespace granule::video::detail {

/// Whether a regular file ends inside one of the blocks that its container is made of. FFmpeg
/// reads most such files as if they were whole. False for a container that is not known here.
bool ends_within_block(const files::File& file);

}  // namespace granule::video::detail
