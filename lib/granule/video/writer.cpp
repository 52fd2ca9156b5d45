#include <granule/core/error.hpp>
#include <granule/video/encoder_settings.hpp>
#include <granule/video/picture_writer.hpp>
#include <granule/video/sound_writer.hpp>
#include <granule/video/writer.hpp>
#include <optional>
#include <utility>

namespace granule::video {

class Writer::Encoding {
 public:
  Encoding(const std::string& path, const WriteOptions& options)
      : options_(options),
        muxer_(path, options.format),
        codec_(detail::choose_encoder(muxer_, options)) {}

  void write(Frame frame) {
    frame.check();
    if (frame.pixels.empty()) throw Error(muxer_.failure() + ": a frame has no pixels");
    if (!muxer_.is_format("mp4,mov,ipod,3gp")) {
      frame = upright(std::move(frame));
    } else if (pictures_) {
      frame = oriented_like_first(std::move(frame));
    }
    if (!pictures_) start(frame);
    for (const SoundPacket& packet : frame.sound) {
      if (sounds_.empty()) break;
      if (packet.track < 0 || packet.track >= std::ssize(sounds_)) {
        throw Error(muxer_.failure() + ": a frame has sound of a track that the first did not");
      }
      sounds_[packet.track].write(packet);
    }
    pictures_->write(frame);
  }

  void finish() {
    if (!pictures_) throw Error(muxer_.failure() + ": there are no frames");
    pictures_->finish();
    for (detail::SoundWriter& sound : sounds_) sound.finish();
    muxer_.finish();
  }

  std::string draft_name() const { return muxer_.draft_name(); }

 private:
  /// A file has one tag for all its frames, whereas photographs have one each.
  Frame oriented_like_first(Frame frame) const {
    frame.clip.mirrored = frame.clip.mirrored != mirrored_;
    frame.clip.rotation += frame.clip.mirrored ? rotation_ : -rotation_;
    return upright(std::move(frame));
  }

  void start(const Frame& first) {
    rotation_ = first.clip.rotation;
    mirrored_ = first.clip.mirrored;
    pictures_.emplace(muxer_, codec_, options_, first);
    if (muxer_.format().audio_codec != AV_CODEC_ID_NONE) {
      for (const SoundTrack& track : first.clip.sound_tracks) sounds_.emplace_back(muxer_, track);
    }
    muxer_.start(first.clip.tags);
  }

  WriteOptions options_;
  detail::Muxer muxer_;
  const AVCodec& codec_;
  std::optional<detail::PictureWriter> pictures_;
  std::vector<detail::SoundWriter> sounds_;
  double rotation_ = 0;
  bool mirrored_ = false;
};

Writer::Writer(const std::string& path, const WriteOptions& options) {
  detail::Quiet quiet;
  encoding_ = std::make_unique<Encoding>(path, options);
}

Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;

Writer::~Writer() {
  detail::Quiet quiet;
  encoding_.reset();
}

void Writer::write(Frame frame) {
  detail::Quiet quiet;
  auto encoding = take_encoding();
  encoding->write(std::move(frame));
  encoding_ = std::move(encoding);
}

void Writer::finish() {
  detail::Quiet quiet;
  take_encoding()->finish();
}

std::string Writer::draft_name() const { return encoding_ ? encoding_->draft_name() : ""; }

/// Whoever takes it and then throws discards the draft, so a video with a hole is never finished.
std::unique_ptr<Writer::Encoding> Writer::take_encoding() {
  if (!encoding_) throw Error("this video has already been finished, or has failed");
  return std::move(encoding_);
}

}  // namespace granule::video
