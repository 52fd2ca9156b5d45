#include <fmt/format.h>

#include <granule/core/error.hpp>
#include <granule/video/description.hpp>
#include <granule/video/muxer.hpp>

namespace granule::video::detail {
namespace {

std::string cannot_write(const std::string& path) {
  return "cannot write " + (path == "-" ? "standard output" : files::in_quotes(path));
}

bool holds_images(const AVOutputFormat& format) { return is_one_of(format.name, "image2"); }

const AVOutputFormat& choose_format(const std::string& path, const std::string& name) {
  auto refuse = [&](std::string_view why) {
    return Error(fmt::format("{}: {}", cannot_write(path), why));
  };
  const AVOutputFormat* format = !name.empty() ? av_guess_format(name.c_str(), nullptr, nullptr)
                                 : path == "-" ? av_guess_format("matroska", nullptr, nullptr)
                                               : av_guess_format(nullptr, path.c_str(), nullptr);
  if (format == nullptr) {
    throw refuse(name.empty() ? "its extension names no format; try .mp4 or .mkv"
                              : "there is no format " + files::in_quotes(name));
  }
  if (format->video_codec == AV_CODEC_ID_NONE || is_one_of(format->name, "mp3,flac,aiff")) {
    throw refuse(fmt::format("the format {} holds no video", format->name));
  }
  if ((format->flags & AVFMT_NOFILE) != 0 && !holds_images(*format)) {
    throw refuse(fmt::format("the format {} is not a single file", format->name));
  }
  return *format;
}

Owner<AVFormatContext, avformat_free_context> make_file(const AVOutputFormat* format,
                                                        const char* url) {
  AVFormatContext* file = nullptr;
  avformat_alloc_output_context2(&file, format, nullptr, url);
  return Owner<AVFormatContext, avformat_free_context>(allocated(file));
}

void close_buffer(AVIOContext* buffer) {
  std::uint8_t* bytes = nullptr;
  avio_close_dyn_buf(buffer, &bytes);
  av_free(bytes);
}

}  // namespace

Muxer::Muxer(const std::string& path, const std::string& format)
    : Muxer(path, choose_format(path, format)) {}

Muxer::Muxer(const std::string& path, const AVOutputFormat& format)
    : failure_(cannot_write(path)),
      usual_video_codec_(
          av_guess_codec(&format, nullptr, path.c_str(), nullptr, AVMEDIA_TYPE_VIDEO)),
      destination_(path, holds_images(format)),
      file_(make_file(
          holds_images(format) ? av_guess_format("image2pipe", nullptr, nullptr) : &format,
          destination_.url().c_str())) {
  check(avio_open(&file_->pb, file_->url, AVIO_FLAG_WRITE), failure_);
  bytes_.reset(file_->pb);
  file_->flags |= AVFMT_FLAG_BITEXACT;  // no random identifiers, so a run repeats byte for byte
}

bool Muxer::accepts_sound(const AVCodecParameters& sound) const {
  // A container that lists no codecs may take any, and store it so that no player finds it.
  int listed = avformat_query_codec(&format(), sound.codec_id, FF_COMPLIANCE_NORMAL);
  bool usual =
      is_format("mpegts") && is_one_of(avcodec_get_name(sound.codec_id), "aac,mp3,ac3,eac3");
  if (listed <= 0 && !usual) return false;

  // Others list a codec, and then refuse it at some rates or as experimental.
  AVIOContext* opened = nullptr;
  check(avio_open_dyn_buf(&opened), failure_);
  Owner<AVIOContext, close_buffer> buffer(opened);
  auto trial = make_file(&format(), "");
  trial->pb = buffer.get();
  AVStream& stream = *allocated(avformat_new_stream(trial.get(), nullptr));
  check(avcodec_parameters_copy(stream.codecpar, &sound), failure_);
  stream.time_base = {1, sound.sample_rate};
  if (is_format("mp4,mov,ipod,3gp")) trial->pb->seekable = AVIO_SEEKABLE_NORMAL;
  return avformat_write_header(trial.get(), nullptr) >= 0;
}

CodecOwner Muxer::make_encoder(const AVCodec& codec) const {
  CodecOwner encoder = make_context(codec);
  if ((format().flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return encoder;
}

AVStream& Muxer::add_stream(AVRational time_base) {
  AVStream& stream = *allocated(avformat_new_stream(file_.get(), nullptr));
  stream.time_base = time_base;
  return stream;
}

void Muxer::start(const Tags& tags) {
  store_tags(tags, file_->metadata);
  Options options;  // each container takes those that it knows
  options.set("movflags", destination_.can_seek() ? "+faststart" : "+frag_keyframe+delay_moov");
  check(avformat_write_header(file_.get(), options.get()), failure_);
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational time_base) {
  destination_.add_packet(packet.size);
  av_packet_rescale_ts(&packet, time_base, stream.time_base);
  packet.stream_index = stream.index;
  // GIF takes no packet's word for its duration, and the last has no next one to go by.
  if (is_format("gif")) av_opt_set_int(file_->priv_data, "final_delay", packet.duration, 0);
  check(av_interleaved_write_frame(file_.get(), &packet), failure_);
}

void Muxer::finish() {
  check(av_write_trailer(file_.get()), failure_);
  avio_flush(bytes_.get());
  check(bytes_->error, failure_);
  check(avio_close(bytes_.release()), failure_);
  destination_.commit();
}

}  // namespace granule::video::detail
