#pragma once

// Not a public header.

#include <granule/video/converter.hpp>
#include <granule/video/muxer.hpp>
#include <granule/video/writer.hpp>
#include <map>

namespace granule::video::detail {

/// Encodes frames' pixels as a stream of a container.
class PictureWriter {
 public:
  /// Adds a stream for frames like `first`.
  PictureWriter(Muxer& muxer, const AVCodec& codec, const WriteOptions& options,
                const Frame& first);

  void write(const Frame& frame);
  void finish() { send(nullptr); }

 private:
  void prepare_picture();
  void send_picture(std::int64_t time, std::int64_t duration);
  void send(const AVFrame* picture);

  Muxer& muxer_;
  CodecOwner encoder_;
  AVStream& stream_;
  bool constant_rate_;
  Converter converter_;
  FrameOwner picture_{allocated(av_frame_alloc())};
  /// When the last frame began and ended, in the clip's time base.
  AVRational time_base_;
  std::int64_t last_time_ = INT64_MIN, last_end_ = 0;
  /// The earliest time that the encoder accepts next, in its own time base.
  std::int64_t next_tick_ = 0;
  /// By time, of pictures that the encoder holds: it does not pass them on.
  std::map<std::int64_t, std::int64_t> durations_;
};

}  // namespace granule::video::detail
