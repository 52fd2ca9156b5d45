#include <fmt/format.h>

#include <algorithm>
#include <granule/core/error.hpp>
#include <granule/video/converter.hpp>
#include <granule/video/encoder_settings.hpp>
#include <vector>

namespace granule::video::detail {
namespace {

/// The bytes that an encoder makes depend on its threads, so their number must not depend on the
/// cores that a rank happens to have.
constexpr int encoder_threads = 4;

struct Defaults {
  const char* encoders;
  const char* options;
};

/// FFmpeg's own are 200 kbit/s for most encoders, and a few frames a second for the rest.
constexpr Defaults encoder_defaults[] = {
    {"libx264,libx264rgb", "preset=superfast bf=0 crf=23"},
    {"libx265", "preset=veryfast crf=22 x265-params=log-level=none"},
    {"libvpx-vp9", "deadline=realtime cpu-used=7 row-mt=1 crf=24 b=0"},
    {"libvpx", "deadline=realtime cpu-used=4 crf=8 b=50M"},
    {"libaom-av1", "usage=realtime cpu-used=8 crf=24 b=0"},
    {"libtheora", "flags=+qscale global_quality=944"},
    {"mjpeg,mpeg1video,mpeg2video,mpeg4,msmpeg4,msmpeg4v2,wmv1,wmv2,flv,h263,h263p",
     "flags=+qscale global_quality=354"},
};

AVPixelFormat choose_pixel_format(const AVCodec& codec, const Frame& first) {
  std::vector<AVPixelFormat> formats;
  std::ranges::copy_if(listed(codec.pix_fmts, AV_PIX_FMT_NONE), std::back_inserter(formats),
                       sws_isSupportedOutput);
  if (formats.empty()) return AV_PIX_FMT_YUV420P;

  // Every player shows 4:2:0, but H.264 and H.265 have it only for even sizes.
  bool odd = first.width % 2 != 0 || first.height % 2 != 0;
  bool lossy = (avcodec_descriptor_get(codec.id)->props & AV_CODEC_PROP_LOSSY) != 0;
  AVPixelFormat usual = codec.id == AV_CODEC_ID_MJPEG ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P;
  if (odd && (codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC)) {
    usual = AV_PIX_FMT_YUV444P;
  }
  if (lossy && std::ranges::count(formats, usual) > 0) return usual;
  formats.push_back(AV_PIX_FMT_NONE);
  return avcodec_find_best_pix_fmt_of_list(formats.data(), AV_PIX_FMT_RGB24, 0, nullptr);
}

/// Keeps the clip's matrix and range where the codec can state them, and otherwise uses those that
/// its decoders assume.
void choose_colours(AVCodecContext& encoder, Colours colours) {
  encoder.color_primaries = AVColorPrimaries(colours.primaries);
  encoder.color_trc = AVColorTransferCharacteristic(colours.transfer);
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(encoder.pix_fmt);
  if ((format.flags & AV_PIX_FMT_FLAG_RGB) != 0) {
    encoder.colorspace = AVCOL_SPC_RGB;
    encoder.color_range = AVCOL_RANGE_JPEG;
    return;
  }
  const char* codec = avcodec_get_name(encoder.codec_id);
  bool keeps_range = is_one_of(codec, "h264,hevc,vp9,av1");
  bool keeps_matrix = keeps_range || is_one_of(codec, "mpeg2video,prores");
  bool full_range = std::string_view(format.name).starts_with("yuvj") || format.nb_components < 3 ||
                    (keeps_range && colours.full_range);
  encoder.colorspace = keeps_matrix && colours.matrix != AVCOL_SPC_RGB
                           ? AVColorSpace(colours.matrix)
                           : AVCOL_SPC_SMPTE170M;
  encoder.color_range = full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  encoder.chroma_sample_location = is_one_of(codec, "mjpeg,mpeg1video,theora,vp8,webp")
                                       ? AVCHROMA_LOC_CENTER
                                       : AVCHROMA_LOC_LEFT;
}

void choose_timing(const Muxer& muxer, AVCodecContext& encoder, const Clip& clip) {
  encoder.framerate = rational(clip.frame_rate);
  encoder.time_base = rational(clip.time_base);
  if (encoder.time_base.num <= 0 || encoder.time_base.den <= 0 || encoder.framerate.num <= 0 ||
      encoder.framerate.den <= 0) {
    throw Error(muxer.failure() + ": a clip's time base and frame rate must be positive");
  }
  if (const AVRational* rates = encoder.codec->supported_framerates) {
    encoder.framerate = rates[av_find_nearest_q_idx(encoder.framerate, rates)];
  }
  if (needs_constant_rate(muxer, *encoder.codec)) encoder.time_base = av_inv_q(encoder.framerate);
  if (encoder.codec_id == AV_CODEC_ID_MPEG4 && encoder.time_base.den > UINT16_MAX) {
    encoder.time_base = {1, 60000};
  }
}

void set_options(AVCodecContext& encoder, const WriteOptions& options, const Muxer& muxer) {
  for (const auto& [name, value] : options.codec_options) {
    check(av_opt_set(&encoder, name.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN),
          fmt::format("{}: {} refuses {}", muxer.failure(), encoder.codec->name,
                      files::in_quotes(fmt::format("{}={}", name, value))));
  }
}

}  // namespace

const AVCodec& choose_encoder(const Muxer& muxer, const WriteOptions& options) {
  const AVCodec* codec = avcodec_find_encoder_by_name(options.codec.c_str());
  if (options.codec.empty()) {
    // The first encoder of WebP would join numbered images into one animation.
    bool stills = muxer.usual_video_codec() == AV_CODEC_ID_WEBP && muxer.is_format("image2pipe");
    codec = stills ? avcodec_find_encoder_by_name("libwebp")
                   : avcodec_find_encoder(muxer.usual_video_codec());
  } else if (const auto* kind = avcodec_descriptor_get_by_name(options.codec.c_str());
             codec == nullptr && kind != nullptr) {
    codec = avcodec_find_encoder(kind->id);
  }
  if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
    std::string name =
        options.codec.empty() ? avcodec_get_name(muxer.usual_video_codec()) : options.codec;
    throw Error(fmt::format("{}: this FFmpeg has no video encoder {}", muxer.failure(),
                            files::in_quotes(name)));
  }
  set_options(*make_context(*codec), options, muxer);
  return *codec;
}

bool needs_constant_rate(const Muxer& muxer, const AVCodec& codec) {
  return codec.supported_framerates != nullptr ||
         muxer.is_format("avi,yuv4mpegpipe,ogg,ogv,mxf,dv") ||
         ((muxer.format().flags & AVFMT_NOTIMESTAMPS) != 0 &&
          !muxer.is_format("image2pipe,gif,apng,webp"));
}

CodecOwner open_encoder(const Muxer& muxer, const AVCodec& codec, const WriteOptions& options,
                        const Frame& first) {
  CodecOwner encoder = muxer.make_encoder(codec);
  encoder->width = first.width;
  encoder->height = first.height;
  encoder->sample_aspect_ratio = rational(first.clip.pixel_aspect);
  encoder->thread_count = encoder_threads;
  encoder->pix_fmt = choose_pixel_format(codec, first);
  choose_timing(muxer, *encoder, first.clip);
  for (const Defaults& defaults : encoder_defaults) {
    if (!is_one_of(codec.name, defaults.encoders)) continue;
    Options values;
    av_dict_parse_string(values.get(), defaults.options, "=", " ", 0);
    // A constant quality would outrank the user's own way to set the size.
    if (options.codec_options.contains("b") || options.codec_options.contains("qp")) {
      for (const char* name : {"crf", "flags"}) av_dict_set(values.get(), name, nullptr, 0);
    }
    check(av_opt_set_dict2(encoder.get(), values.get(), AV_OPT_SEARCH_CHILDREN), muxer.failure());
  }
  // The colours depend on the user's pixel format, and yet must not outrank the user's own.
  set_options(*encoder, options, muxer);
  check(encoder->pix_fmt == AV_PIX_FMT_NONE ? AVERROR(EINVAL) : 0, muxer.failure());
  choose_colours(*encoder, first.clip.colours);
  set_options(*encoder, options, muxer);
  check(avcodec_open2(encoder.get(), &codec, nullptr), muxer.failure());
  return encoder;
}

}  // namespace granule::video::detail
