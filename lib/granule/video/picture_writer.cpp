#include <algorithm>
#include <granule/core/error.hpp>
#include <granule/video/description.hpp>
#include <granule/video/encoder_settings.hpp>
#include <granule/video/picture_writer.hpp>

namespace granule::video::detail {

/// Beyond this a time is surely damaged, and obeying it would fill the disk.
constexpr double longest_repeat_seconds = 3600;

PictureWriter::PictureWriter(Muxer& muxer, const AVCodec& codec, const WriteOptions& options,
                             const Frame& first)
    : muxer_(muxer),
      encoder_(open_encoder(muxer, codec, options, first)),
      stream_(muxer.add_stream(encoder_->time_base)),
      constant_rate_(needs_constant_rate(muxer, codec)),
      time_base_(rational(first.clip.time_base)) {
  check(avcodec_parameters_from_context(stream_.codecpar, encoder_.get()), muxer.failure());
  stream_.sample_aspect_ratio = encoder_->sample_aspect_ratio;
  stream_.avg_frame_rate = encoder_->framerate;
  stream_.disposition = AV_DISPOSITION_DEFAULT;
  store_rotation(first.clip, stream_);
}

void PictureWriter::write(const Frame& frame) {
  AVRational given = rational(frame.clip.time_base);
  std::int64_t time = av_rescale_q(frame.time, given, time_base_);
  last_time_ = time > last_time_ ? time : last_end_;
  last_end_ =
      last_time_ + std::max<std::int64_t>(av_rescale_q(frame.duration, given, time_base_), 1);
  std::int64_t tick = av_rescale_q(last_time_, time_base_, encoder_->time_base);
  std::int64_t end = av_rescale_q(last_end_, time_base_, encoder_->time_base);
  // At a constant rate, dropping and repeating frames is what keeps them in step with the sound.
  if (constant_rate_ && end < next_tick_ && next_tick_ > 0) return;

  prepare_picture();
  converter_.write(frame, *picture_);
  if (constant_rate_) {
    if (static_cast<double>(end - next_tick_) * av_q2d(encoder_->time_base) >
        longest_repeat_seconds) {
      throw Error(muxer_.failure() +
                  ": a frame lasts over an hour, and this format could only repeat it");
    }
    do {
      send_picture(next_tick_, 1);
    } while (next_tick_ < end);
  } else {
    tick = std::max(tick, next_tick_);
    send_picture(tick, std::max<std::int64_t>(end - tick, 1));
  }
}

/// Gives `picture_` buffers that the encoder is no longer reading.
void PictureWriter::prepare_picture() {
  if (picture_->buf[0] != nullptr && av_frame_is_writable(picture_.get()) != 0) return;
  av_frame_unref(picture_.get());
  picture_->width = encoder_->width;
  picture_->height = encoder_->height;
  picture_->format = encoder_->pix_fmt;
  picture_->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  picture_->color_primaries = encoder_->color_primaries;
  picture_->color_trc = encoder_->color_trc;
  picture_->colorspace = encoder_->colorspace;
  picture_->color_range = encoder_->color_range;
  picture_->chroma_location = encoder_->chroma_sample_location;
  picture_->quality = encoder_->global_quality;
  check(av_frame_get_buffer(picture_.get(), 0), muxer_.failure());
}

void PictureWriter::send_picture(std::int64_t time, std::int64_t duration) {
  picture_->pts = time;
  durations_[time] = duration;
  next_tick_ = time + 1;
  send(picture_.get());
}

void PictureWriter::send(const AVFrame* picture) {
  encode(*encoder_, picture, muxer_.failure(), [&](AVPacket& packet) {
    if (auto duration = durations_.extract(packet.pts)) packet.duration = duration.mapped();
    muxer_.write(packet, stream_, encoder_->time_base);
  });
}

}  // namespace granule::video::detail
