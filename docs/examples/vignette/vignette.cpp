#include <cmath>
#include <granule/plugin.hpp>
#include <granule/video.hpp>

using granule::video::Frame;

struct Options {
  double strength = 0.6;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("strength", strength, "How dark the corners get").between(0, 1);
  }
};

auto vignette(const Options& options) {
  return granule::stream::map([options](Frame frame) {
    auto* value = frame.pixels.data();
    for (int y = 0; y < frame.height; ++y) {
      for (int x = 0; x < frame.width; ++x) {
        double across = (x + 0.5) / frame.width - 0.5, down = (y + 0.5) / frame.height - 0.5;
        double light = 1 - options.strength * 2 * (across * across + down * down);
        for (auto* end = value + 3; value != end; ++value) *value = std::lrint(*value * light);
      }
    }
    return frame;
  });
}

GRANULE_EXPORT_STAGE(vignette, "Darkens the corners of each frame");
