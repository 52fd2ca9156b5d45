#pragma once

// Not a public header.

#include <array>
#include <granule/video/ffmpeg.hpp>
#include <granule/video/frame.hpp>

extern "C" {
#include <libswscale/swscale.h>
}

namespace granule::video::detail {

/// Whether a picture's values use all of their range, by its tag or by its format.
bool is_full_range(const AVFrame& picture);

/// Moves pixels between FFmpeg's pictures and frames, by each picture's own matrix and range.
class Converter {
 public:
  /// Gives `frame` the size and pixels of `picture`.
  void read(const AVFrame& picture, Frame& frame);
  /// Fills `picture`, which has its buffers, scaling `frame` to its size.
  void write(const Frame& frame, AVFrame& picture);

 private:
  void scale(const AVFrame& from, AVFrame& to);
  AVFrame& rgb_picture(int width, int height);

  Owner<SwsContext, sws_freeContext> scaler_;
  std::array<int, 10> scaler_settings_{};
  FrameOwner rgb_;  ///< libswscale reaches beyond the end of a row, so it gets padded ones.
};

}  // namespace granule::video::detail
