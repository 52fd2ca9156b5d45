#pragma once

// Not a public header.

#include <granule/video/destination.hpp>
#include <granule/video/ffmpeg.hpp>
#include <string>

namespace granule::video::detail {

/// A container being written: add its streams, start it, write packets, finish it.
class Muxer {
 public:
  /// `format` names the container, or is "" to go by the path.
  Muxer(const std::string& path, const std::string& format);

  const AVOutputFormat& format() const { return *file_->oformat; }
  bool is_format(const char* names) const { return is_one_of(format().name, names); }
  AVCodecID usual_video_codec() const { return usual_video_codec_; }
  /// Whether sound of this kind can be stored as it is.
  bool accepts_sound(const AVCodecParameters& sound) const;
  /// How messages about this output begin.
  const std::string& failure() const { return failure_; }
  std::string draft_name() const { return destination_.draft_name(); }

  /// A context for `codec`, with the flags that this container needs.
  CodecOwner make_encoder(const AVCodec& codec) const;
  AVStream& add_stream(AVRational time_base);
  void start(const Tags& tags);
  /// Takes the contents of `packet`, whose times are in `time_base`.
  void write(AVPacket& packet, const AVStream& stream, AVRational time_base);
  void finish();

 private:
  Muxer(const std::string& path, const AVOutputFormat& format);

  std::string failure_;
  AVCodecID usual_video_codec_;
  Destination destination_;
  Owner<AVIOContext, avio_closep> bytes_;
  Owner<AVFormatContext, avformat_free_context> file_;
};

}  // namespace granule::video::detail
