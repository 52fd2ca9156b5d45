#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <granule/video/painting.hpp>
#include <vector>

namespace granule::video::detail {
namespace {

struct BinnedPixel {
  std::array<std::uint8_t, 3> colour;
  std::uint8_t bin;
};

/// The picture column by column, which is how a window moving right reads it.
std::vector<BinnedPixel> binned_columns(const Painting& painting) {
  std::vector<BinnedPixel> columns(static_cast<std::size_t>(painting.width) * painting.height);
  const std::uint8_t* rgb = painting.source;
  for (int y = 0; y < painting.height; ++y) {
    for (std::size_t at = y; at < columns.size(); at += painting.height, rgb += 3) {
      int weighted = rgb[0] * red_weight + rgb[1] * green_weight + rgb[2] * blue_weight;
      int luminance = (weighted + (1 << (weight_bits - 1))) >> weight_bits;
      columns[at] = {{rgb[0], rgb[1], rgb[2]}, painting.bin_of_luminance[luminance]};
    }
  }
  return columns;
}

class FloatWindow {
 public:
  void add(const BinnedPixel& pixel, int sign) {
    counts_[pixel.bin] += sign;
    for (int channel = 0; channel < 3; ++channel) {
      sums_[pixel.bin][channel] += static_cast<float>(sign * pixel.colour[channel]);
    }
  }

  void write_mean(std::uint8_t* rgb) const {
    auto bin = std::ranges::max_element(counts_) - counts_.begin();
    for (int channel = 0; channel < 3; ++channel) {
      auto mean = static_cast<float>(sums_[bin][channel] * (1.0 / counts_[bin]));
      rgb[channel] = static_cast<std::uint8_t>(std::clamp(std::lrint(mean), 0L, 255L));
    }
  }

 private:
  std::array<int, 256> counts_{};
  std::array<std::array<float, 3>, 256> sums_{};
};

}  // namespace

void paint_with_float_sums(const Painting& painting) {
  const auto columns = binned_columns(painting);
  const int width = painting.width, radius = painting.radius;
  auto pixel = [&](std::size_t x, int y) -> auto& { return columns[x * painting.height + y]; };

  std::uint8_t* rgb = painting.result;
  for (int y = 0; y < painting.height; ++y) {
    const int top = std::max(y - radius, 0), bottom = std::min(y + radius + 1, painting.height);
    FloatWindow window;
    for (int row = top; row < bottom; ++row) {
      for (int x = 0; x < std::min(radius + 1, width); ++x) window.add(pixel(x, row), 1);
    }
    for (int x = 0; x < width; ++x, rgb += 3) {
      window.write_mean(rgb);
      for (int row = top; row < bottom; ++row) {
        if (x >= radius) window.add(pixel(x - radius, row), -1);
        if (x + radius + 1 < width) window.add(pixel(x + radius + 1, row), 1);
      }
    }
  }
}

}  // namespace granule::video::detail
