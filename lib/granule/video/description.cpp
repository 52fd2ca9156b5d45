#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <granule/core/error.hpp>
#include <granule/video/converter.hpp>
#include <granule/video/description.hpp>

extern "C" {
#include <libavutil/display.h>
}

// FFmpeg 6.1 moved a stream's side data into its codec parameters.
#define GRANULE_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))

namespace granule::video::detail {
namespace {

using DisplayMatrix = std::array<std::int32_t, 9>;

Fraction fraction_or(AVRational value, Fraction otherwise) {
  return value.num > 0 && value.den > 0 ? Fraction{value.num, value.den} : otherwise;
}

Tags describe_tags(const AVDictionary* dictionary) {
  // These describe the old file's encoding, and would be false of a new one.
  constexpr const char* stale =
      "encoder,ENCODER,DURATION,major_brand,minor_version,compatible_brands";
  Tags tags;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    if (!is_one_of(entry->key, stale)) tags[entry->key] = entry->value;
  }
  return tags;
}

void describe_rotation(const std::uint8_t* side_data, std::size_t size, Clip& clip) {
  DisplayMatrix matrix;
  if (side_data == nullptr || size < sizeof matrix) return;
  std::memcpy(matrix.data(), side_data, sizeof matrix);
  clip.mirrored = std::int64_t{matrix[0]} * matrix[4] < std::int64_t{matrix[1]} * matrix[3];
  av_display_matrix_flip(matrix.data(), clip.mirrored ? 1 : 0, 0);
  double clockwise = -av_display_rotation_get(matrix.data());
  clip.rotation = std::isnan(clockwise) ? 0 : std::fmod(clockwise + 360, 360);
}

/// The numbers that a track and FFmpeg's parameters both have.
void copy_sound_format(const auto& from, auto& to) {
  to.sample_rate = from.sample_rate;
  to.format = from.format;
  to.profile = from.profile;
  to.frame_size = from.frame_size;
  to.block_align = from.block_align;
  to.bits_per_coded_sample = from.bits_per_coded_sample;
  to.bits_per_raw_sample = from.bits_per_raw_sample;
  to.initial_padding = from.initial_padding;
  to.seek_preroll = from.seek_preroll;
  to.bit_rate = from.bit_rate;
}

}  // namespace

Clip describe_clip(AVFormatContext& file, AVStream& video) {
  Clip clip;
  clip.time_base = fraction_or(video.time_base, clip.time_base);
  clip.frame_rate = fraction_or(av_guess_frame_rate(&file, &video, nullptr), clip.frame_rate);
  clip.pixel_aspect = fraction_or(av_guess_sample_aspect_ratio(&file, &video, nullptr), {});
  clip.seconds = std::max(static_cast<double>(file.duration) / AV_TIME_BASE, 0.0);
  clip.tags = describe_tags(file.metadata);
#if GRANULE_CODED_SIDE_DATA
  if (const AVPacketSideData* side =
          av_packet_side_data_get(video.codecpar->coded_side_data,
                                  video.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX)) {
    describe_rotation(side->data, side->size, clip);
  }
#else
  std::size_t size = 0;
  const std::uint8_t* side = av_stream_get_side_data(&video, AV_PKT_DATA_DISPLAYMATRIX, &size);
  describe_rotation(side, size, clip);
#endif
  return clip;
}

void describe_picture(const AVFrame& picture, Clip& clip) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(AVPixelFormat(picture.format));
  bool is_rgb = (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
  AVColorSpace matrix =
      picture.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : picture.colorspace;
  clip.colours = {.primaries = picture.color_primaries,
                  .transfer = picture.color_trc,
                  .matrix = is_rgb ? AVCOL_SPC_RGB : matrix,
                  .full_range = !is_rgb && is_full_range(picture)};
  if (const AVFrameSideData* side = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX)) {
    describe_rotation(side->data, side->size, clip);
  }
}

SoundTrack describe_track(const AVStream& stream) {
  const AVCodecParameters& parameters = *stream.codecpar;
  std::array<char, 1024> layout{};
  av_channel_layout_describe(&parameters.ch_layout, layout.data(), layout.size());
  SoundTrack track{
      .codec = avcodec_get_name(parameters.codec_id),
      .channel_layout = layout.data(),
      .time_base = fraction_or(stream.time_base, {}),
      .disposition = stream.disposition,
      .extradata{parameters.extradata, parameters.extradata + parameters.extradata_size},
      .tags = describe_tags(stream.metadata)};
  copy_sound_format(parameters, track);
  return track;
}

ParametersOwner make_parameters(const SoundTrack& track) {
  ParametersOwner parameters(allocated(avcodec_parameters_alloc()));
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(track.codec.c_str());
  if (codec == nullptr) throw Error("this FFmpeg does not know the sound codec " + track.codec);
  parameters->codec_type = AVMEDIA_TYPE_AUDIO;
  parameters->codec_id = codec->id;
  copy_sound_format(track, *parameters);
  check(av_channel_layout_from_string(&parameters->ch_layout, track.channel_layout.c_str()),
        "unknown layout of channels");
  if (!track.extradata.empty()) {
    parameters->extradata = static_cast<std::uint8_t*>(
        allocated(av_mallocz(track.extradata.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
    parameters->extradata_size = static_cast<int>(track.extradata.size());
    std::ranges::copy(track.extradata, parameters->extradata);
  }
  return parameters;
}

SoundPacket describe_packet(const AVPacket& packet, int track) {
  std::size_t size = 0;
  const std::uint8_t* skipped = av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
  return {.track = track,
          .time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts,
          .duration = packet.duration,
          .data{packet.data, packet.data + packet.size},
          .skipped_samples{skipped, skipped + size}};
}

PacketOwner make_packet(const SoundPacket& sound) {
  PacketOwner packet(allocated(av_packet_alloc()));
  if (av_new_packet(packet.get(), static_cast<int>(sound.data.size())) < 0) throw std::bad_alloc();
  std::ranges::copy(sound.data, packet->data);
  packet->pts = packet->dts = sound.time;
  packet->duration = sound.duration;
  packet->flags = AV_PKT_FLAG_KEY;
  if (std::size_t size = sound.skipped_samples.size(); size > 0) {
    std::ranges::copy(sound.skipped_samples, allocated(av_packet_new_side_data(
                                                 packet.get(), AV_PKT_DATA_SKIP_SAMPLES, size)));
  }
  return packet;
}

void store_tags(const Tags& tags, AVDictionary*& dictionary) {
  for (const auto& [name, value] : tags) av_dict_set(&dictionary, name.c_str(), value.c_str(), 0);
}

void store_rotation(const Clip& clip, AVStream& video) {
  if (clip.rotation == 0 && !clip.mirrored) return;
  DisplayMatrix matrix;
  av_display_rotation_set(matrix.data(), clip.rotation);
  av_display_matrix_flip(matrix.data(), clip.mirrored ? 1 : 0, 0);
#if GRANULE_CODED_SIDE_DATA
  std::uint8_t* side =
      allocated(av_packet_side_data_new(&video.codecpar->coded_side_data,
                                        &video.codecpar->nb_coded_side_data,
                                        AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix, 0))
          ->data;
#else
  std::uint8_t* side =
      allocated(av_stream_new_side_data(&video, AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix));
#endif
  std::memcpy(side, matrix.data(), sizeof matrix);
}

}  // namespace granule::video::detail
