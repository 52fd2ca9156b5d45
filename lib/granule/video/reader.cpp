#include <fmt/format.h>

#include <algorithm>
#include <granule/core/error.hpp>
#include <granule/video/converter.hpp>
#include <granule/video/demuxer.hpp>
#include <granule/video/description.hpp>
#include <granule/video/reader.hpp>
#include <map>
#include <utility>

namespace granule::video {

using detail::allocated;

class Reader::Decoder {
 public:
  Decoder(const std::string& input, const ReadOptions& options)
      : demuxer_(input, options),
        codec_(detail::open_decoder(*demuxer_.video().codecpar, demuxer_.video().time_base,
                                    "cannot read " + demuxer_.label())),
        clip_(detail::describe_clip(demuxer_.file(), demuxer_.video())) {
    find_sound_tracks();
    if (!decode_picture()) {
      throw Error(
          fmt::format("{}{}: no picture can be decoded", demuxer_.label(), detail::unreadable));
    }
    next_ = make_frame(picture_->best_effort_timestamp == AV_NOPTS_VALUE
                           ? 0
                           : std::max<std::int64_t>(picture_->best_effort_timestamp, 0));
  }

  /// Stays one frame ahead, so as to know how long a frame lasts, and that the last one must carry
  /// the rest of the sound.
  std::optional<Frame> read() {
    std::optional<Frame> frame = std::exchange(next_, std::nullopt);
    if (!frame) return frame;
    if (decode_picture()) {
      std::int64_t time = picture_->best_effort_timestamp;
      next_ = make_frame(time > frame->time ? time : frame->time + frame->duration);
      frame->duration = next_->time - frame->time;
    }
    frame->sound = std::exchange(sound_, {});
    return frame;
  }

 private:
  void find_sound_tracks() {
    for (const AVStream* stream : std::span(demuxer_.file().streams, demuxer_.file().nb_streams)) {
      const AVCodecParameters& sound = *stream->codecpar;
      if (sound.codec_type == AVMEDIA_TYPE_AUDIO && sound.codec_id != AV_CODEC_ID_NONE &&
          sound.sample_rate > 0 && sound.ch_layout.nb_channels > 0) {
        track_of_stream_[stream->index] = static_cast<int>(clip_.sound_tracks.size());
        clip_.sound_tracks.push_back(detail::describe_track(*stream));
      }
    }
  }

  /// Fills `picture_`, or returns false at the end.
  bool decode_picture() {
    // After an error it may still hold pictures, and refuse a packet. Or it may repeat the error.
    constexpr int most_errors = 64;
    for (int errors = 0;;) {
      int code = avcodec_receive_frame(codec_.get(), picture_.get());
      if (code == 0) break;
      if (code == AVERROR_EOF) return false;
      if (code != AVERROR(EAGAIN)) {
        note_error(code);
        if (++errors < most_errors) continue;
      }
      if (input_ended_) return false;
      errors = 0;
      feed_decoder();
    }
    if (picture_->decode_error_flags != 0) demuxer_.report_damage("a picture is incomplete");
    started_ = true;
    return true;
  }

  /// Gives the decoder its next packet, and sets aside the sound that comes before that.
  void feed_decoder() {
    while (demuxer_.read(*packet_)) {
      if (packet_->size == 0) continue;
      if (packet_->stream_index == demuxer_.video().index) {
        return note_error(avcodec_send_packet(codec_.get(), packet_.get()));
      }
      if (auto track = track_of_stream_.find(packet_->stream_index);
          track != track_of_stream_.end() && !is_edited_out(*packet_)) {
        sound_.push_back(detail::describe_packet(*packet_, track->second));
      }
    }
    input_ended_ = true;
    note_error(avcodec_send_packet(codec_.get(), nullptr));
  }

  /// A clip that was trimmed without encoding it again hides sound before its start. A decoder
  /// needs only the last moment of that, and another container might play the rest.
  bool is_edited_out(const AVPacket& sound) const {
    constexpr double lead_in_seconds = 0.1;
    double tick = av_q2d(demuxer_.file().streams[sound.stream_index]->time_base);
    return (sound.flags & AV_PKT_FLAG_DISCARD) != 0 &&
           static_cast<double>(sound.pts + sound.duration) * tick < -lead_in_seconds;
  }

  /// A recording may begin between key frames, so errors count only from the first key frame on.
  void note_error(int code) {
    started_ = started_ || (packet_->flags & AV_PKT_FLAG_KEY) != 0;
    if (code == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (code < 0 && started_) demuxer_.report_damage(detail::explain(code));
  }

  Frame make_frame(std::int64_t time) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
    std::int64_t duration = picture_->duration;
#else
    std::int64_t duration = picture_->pkt_duration;
#endif
    if (duration <= 0) {
      duration = av_rescale_q(1, av_inv_q(detail::rational(clip_.frame_rate)),
                              detail::rational(clip_.time_base));
    }
    Frame frame{.time = time, .duration = std::max<std::int64_t>(duration, 1), .clip = clip_};
    detail::describe_picture(*picture_, frame.clip);
    converter_.read(*picture_, frame);
    return frame;
  }

  detail::Demuxer demuxer_;
  detail::CodecOwner codec_;
  Clip clip_;
  std::map<int, int> track_of_stream_;
  detail::PacketOwner packet_{allocated(av_packet_alloc())};
  detail::FrameOwner picture_{allocated(av_frame_alloc())};
  detail::Converter converter_;
  std::vector<SoundPacket> sound_;
  std::optional<Frame> next_;
  bool started_ = false;
  bool input_ended_ = false;
};

Reader::Reader(const std::string& input, const ReadOptions& options) {
  detail::Quiet quiet;
  decoder_ = std::make_unique<Decoder>(input, options);
}

Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;

Reader::~Reader() {
  detail::Quiet quiet;
  decoder_.reset();
}

std::optional<Frame> Reader::read() {
  detail::Quiet quiet;
  return decoder_->read();
}

}  // namespace granule::video
