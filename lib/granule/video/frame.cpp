#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <granule/core/error.hpp>
#include <granule/core/memory.hpp>
#include <granule/video/frame.hpp>
#include <utility>

namespace granule::video {

void Frame::resize(int new_width, int new_height) {
  if (new_width < 0 || new_height < 0) {
    throw Error(fmt::format("a frame cannot be {}x{}", new_width, new_height));
  }
  width = new_width;
  height = new_height;
  resize_uninitialized(pixels, std::size_t{3} * width * height);
}

void Frame::check() const {
  if (width < 0 || height < 0 || pixels.size() != std::size_t{3} * width * height) {
    throw Error(fmt::format("a frame of {}x{} cannot have {} bytes of pixels", width, height,
                            pixels.size()));
  }
}

Frame upright(Frame frame) {
  frame.check();
  long quarter_turns = std::lround(std::exchange(frame.clip.rotation, 0) / 90) & 3;
  bool mirrored = std::exchange(frame.clip.mirrored, false);
  if (quarter_turns == 0 && !mirrored) return frame;

  // Where the new top left pixel was, and how far apart its neighbours were.
  std::ptrdiff_t corner = 0, right = 3, down = std::ptrdiff_t{3} * frame.width;
  int width = frame.width, height = frame.height;
  for (; quarter_turns > 0; --quarter_turns) {
    corner += (height - 1) * down;
    down = std::exchange(right, -down);
    std::swap(width, height);
    std::swap(frame.clip.pixel_aspect.numerator, frame.clip.pixel_aspect.denominator);
  }
  if (mirrored) corner += (width - 1) * std::exchange(right, -right);

  std::vector<std::uint8_t> stored = std::exchange(frame.pixels, {});
  frame.resize(width, height);
  std::uint8_t* pixel = frame.pixels.data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      pixel = std::copy_n(&stored[corner + y * down + x * right], 3, pixel);
    }
  }
  return frame;
}

}  // namespace granule::video
