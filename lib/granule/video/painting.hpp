#pragma once

#include <array>
#include <cstdint>

// The two ways to compute `OilPaint`, and what they share. Not a public header.
namespace granule::video::detail {

/// A pixel's luminance is the sum of its weighted channels, rounded, as OpenCV computes grey.
inline constexpr int red_weight = 9798, green_weight = 19235, blue_weight = 3735, weight_bits = 15;

/// One picture to paint. Both buffers are packed RGB, and do not overlap.
struct Painting {
  const std::uint8_t* source;
  std::uint8_t* result;
  int width;
  int height;
  int radius;
  std::array<std::uint8_t, 256> bin_of_luminance;
};

/// Up to this radius a window's count fits 16 bits, and its sums are exact in a float.
inline constexpr int largest_strip_radius = 127;

/// The fast way, with vectors, for a radius up to `largest_strip_radius`.
void paint_in_strips(const Painting& painting);

/// The way for any radius. OpenCV keeps its sums in floats, which round once a window is huge, so
/// this adds and removes pixels in the same order as it does.
void paint_with_float_sums(const Painting& painting);

}  // namespace granule::video::detail
