#pragma once

// Converts between packed RGB and planar YCbCr, which is what nearly every video holds.
// libswscale takes several times as long to do that accurately. Not a public header.

#include <array>
#include <cstddef>
#include <cstdint>

namespace granule::video::detail {

/// Narrower pictures would not fill a vector.
inline constexpr int narrowest_planes = 32;

/// A picture in three planes. Halving an odd size rounds up.
struct Planes {
  std::array<std::uint8_t*, 3> data;
  std::array<std::ptrdiff_t, 3> strides;
  int width;
  int height;
  int bits;             ///< Of a sample. More than 8 take two bytes.
  bool half_width;      ///< Whether chroma has one sample for two columns.
  bool half_height;     ///< Whether it has one for two rows, midway between them.
  bool centred_chroma;  ///< Whether it lies midway between its columns, not on the left one.
  bool full_range;
  float red_share;  ///< Of luma.
  float blue_share;
};

void planes_to_rgb(const Planes& planes, std::uint8_t* rgb);
/// For samples of 8 bits only.
void rgb_to_planes(const std::uint8_t* rgb, const Planes& planes);

}  // namespace granule::video::detail
