#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <granule/core/error.hpp>
#include <granule/video/oil_paint.hpp>
#include <granule/video/painting.hpp>
#include <utility>

namespace granule::video {

OilPaint::OilPaint(int radius, int ratio) : radius_(radius), ratio_(ratio) {
  if (radius < 1) throw Error(fmt::format("the radius must be at least 1, not {}", radius));
  if (ratio < 1 || ratio > largest_ratio) {
    throw Error(fmt::format("the ratio must be from 1 to {}, not {}", largest_ratio, ratio));
  }
}

Frame OilPaint::operator()(Frame frame) const {
  frame.check();
  if (frame.pixels.empty()) return frame;
  std::vector<std::uint8_t> source = std::exchange(frame.pixels, {});
  frame.resize(frame.width, frame.height);

  detail::Painting painting{.source = source.data(),
                            .result = frame.pixels.data(),
                            .width = frame.width,
                            .height = frame.height,
                            .radius = std::min(radius_, std::max(frame.width, frame.height))};
  // Dividing would round some ties otherwise than OpenCV's product does.
  for (int luminance = 0; std::uint8_t& bin : painting.bin_of_luminance) {
    bin = static_cast<std::uint8_t>(std::lrint(luminance++ * (1.0 / ratio_)));
  }
  if (painting.radius <= detail::largest_strip_radius) {
    detail::paint_in_strips(painting);
  } else {
    detail::paint_with_float_sums(painting);
  }
  return frame;
}

}  // namespace granule::video
