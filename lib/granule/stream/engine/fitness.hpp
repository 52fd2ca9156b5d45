#pragma once

#include <cstdint>

namespace granule::stream::engine {

/// How a rank is to be given the items of maps.
enum class Fitness : std::uint8_t {
  fit,
  slow,   ///< One at a time, and only when the fit have no room.
  unfit,  ///< None: the others could not get far enough ahead to hide its delay.
};

}  // namespace granule::stream::engine
