#include <granule/plugin.hpp>
#include <granule/video.hpp>

namespace {

using granule::video::OilPaint;

struct Brush {
  int radius = OilPaint::default_radius;
  int ratio = OilPaint::default_ratio;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("radius", radius, "The brush reaches this many pixels each way").at_least(1);
    parameters.add("ratio", ratio, "A shade spans this many of the 256 levels of light")
        .between(1, OilPaint::largest_ratio);
  }
};

auto paint(const Brush& brush) { return granule::stream::map(OilPaint(brush.radius, brush.ratio)); }

}  // namespace

GRANULE_EXPORT_STAGE(paint, "Turns frames into oil paintings");
