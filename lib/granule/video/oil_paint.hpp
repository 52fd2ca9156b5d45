#pragma once

#include <granule/video/frame.hpp>

namespace granule::video {

/// The oil-paint filter, equal bit for bit to OpenCV's `xphoto::oilPainting`.
///
/// Each pixel takes the mean colour of the commonest shade around it. It runs on the calling thread
/// and keeps no state, so it suits `stream::map`.
class OilPaint {
 public:
  /// The constructor's defaults, and its limit.
  static constexpr int default_radius = 4;
  static constexpr int default_ratio = 12;
  static constexpr int largest_ratio = 127;

  /// The brush is a square of side 2 × `radius` + 1, and a shade spans `ratio` of the 256 levels
  /// of luminance. Throws `granule::Error` unless `radius` is positive and `ratio` is 1 to 127.
  explicit OilPaint(int radius = default_radius, int ratio = default_ratio);

  /// The frame with its pixels painted, and all else as it was.
  Frame operator()(Frame frame) const;

 private:
  int radius_;
  int ratio_;
};

}  // namespace granule::video
