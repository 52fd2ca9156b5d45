#pragma once

#include <granule/video/frame.hpp>
#include <string>

namespace granule::video {

/// A JPEG of the frame as a player shows it, with no side longer than `longest_side`. Its cost
/// depends on its own size, not on the frame's. Throws `granule::Error` if there are no pixels.
std::string thumbnail(const Frame& frame, int longest_side = 640);

}  // namespace granule::video
