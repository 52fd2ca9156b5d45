#include <bit>
#include <granule/video/converter.hpp>
#include <granule/video/ycbcr.hpp>
#include <optional>

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/imgutils.h>
}

namespace granule::video::detail {
namespace {

constexpr std::string_view cannot_convert = "cannot convert a picture";

const AVPixFmtDescriptor& format_of(const AVFrame& picture) {
  return *av_pix_fmt_desc_get(AVPixelFormat(picture.format));
}

bool has_centred_chroma(const AVFrame& picture) {
  return picture.chroma_location == AVCHROMA_LOC_CENTER || format_of(picture).log2_chroma_w == 0;
}

/// The picture's planes, if our own conversion suits them.
std::optional<Planes> simple_planes(const AVFrame& picture) {
  const AVPixFmtDescriptor& format = format_of(picture);
  constexpr bool little_endian = std::endian::native == std::endian::little;
  if (!std::string_view(format.name).starts_with("yuv") ||
      (format.flags & ~AV_PIX_FMT_FLAG_ALPHA) != AV_PIX_FMT_FLAG_PLANAR ||
      format.log2_chroma_w > 1 || format.log2_chroma_h > format.log2_chroma_w ||
      picture.width < narrowest_planes || !little_endian) {
    return std::nullopt;
  }
  // Like the rest of FFmpeg, take a picture that names no matrix for BT.601.
  const AVLumaCoefficients* luma = av_csp_luma_coeffs_from_avcsp(picture.colorspace);
  if (luma == nullptr || picture.colorspace == AVCOL_SPC_RGB) {
    luma = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_SMPTE170M);
  }
  return Planes{.data = {picture.data[0], picture.data[1], picture.data[2]},
                .strides = {picture.linesize[0], picture.linesize[1], picture.linesize[2]},
                .width = picture.width,
                .height = picture.height,
                .bits = format.comp[0].depth,
                .half_width = format.log2_chroma_w > 0,
                .half_height = format.log2_chroma_h > 0,
                .centred_chroma = has_centred_chroma(picture),
                .full_range = is_full_range(picture),
                .red_share = static_cast<float>(av_q2d(luma->cr)),
                .blue_share = static_cast<float>(av_q2d(luma->cb))};
}

}  // namespace

bool is_full_range(const AVFrame& picture) {
  std::string_view format = format_of(picture).name;
  if (picture.color_range != AVCOL_RANGE_UNSPECIFIED && !format.starts_with("yuvj")) {
    return picture.color_range == AVCOL_RANGE_JPEG;
  }
  return format.starts_with("yuvj") || format_of(picture).nb_components < 3;
}

void Converter::read(const AVFrame& picture, Frame& frame) {
  frame.resize(picture.width, picture.height);
  if (auto planes = simple_planes(picture)) return planes_to_rgb(*planes, frame.pixels.data());

  const AVFrame* rgb = &picture;
  if (picture.format != AV_PIX_FMT_RGB24) {
    scale(picture, rgb_picture(frame.width, frame.height));
    rgb = rgb_.get();
  }
  av_image_copy_plane(frame.pixels.data(), 3 * frame.width, rgb->data[0], rgb->linesize[0],
                      3 * frame.width, frame.height);
}

void Converter::write(const Frame& frame, AVFrame& picture) {
  bool same_size = frame.width == picture.width && frame.height == picture.height;
  if (auto planes = simple_planes(picture);
      planes && same_size && planes->bits == 8 && format_of(picture).nb_components == 3) {
    return rgb_to_planes(frame.pixels.data(), *planes);
  }
  bool direct = same_size && picture.format == AV_PIX_FMT_RGB24;
  AVFrame& rgb = direct ? picture : rgb_picture(frame.width, frame.height);
  av_image_copy_plane(rgb.data[0], rgb.linesize[0], frame.pixels.data(), 3 * frame.width,
                      3 * frame.width, frame.height);
  if (!direct) scale(rgb, picture);
}

AVFrame& Converter::rgb_picture(int width, int height) {
  if (!rgb_ || rgb_->width != width || rgb_->height != height) {
    rgb_.reset(allocated(av_frame_alloc()));
    rgb_->format = AV_PIX_FMT_RGB24;
    rgb_->width = width;
    rgb_->height = height;
    check(av_frame_get_buffer(rgb_.get(), 0), cannot_convert);
  }
  return *rgb_;
}

void Converter::scale(const AVFrame& from, AVFrame& to) {
  int from_range = is_full_range(from) ? 1 : 0, to_range = is_full_range(to) ? 1 : 0;
  const AVFrame& coded = from.format == AV_PIX_FMT_RGB24 ? to : from;
  int matrix = coded.colorspace, siting = coded.chroma_location;
  decltype(scaler_settings_) settings{from.width, from.height, from.format, from_range, to.width,
                                      to.height,  to.format,   to_range,    matrix,     siting};
  if (!scaler_ || settings != scaler_settings_) {
    scaler_.reset(allocated(sws_alloc_context()));
    auto set = [&](const char* name, int value) { av_opt_set_int(scaler_.get(), name, value, 0); };
    set("srcw", from.width);
    set("srch", from.height);
    set("src_format", from.format);
    set("src_range", from_range);
    set("dstw", to.width);
    set("dsth", to.height);
    set("dst_format", to.format);
    set("dst_range", to_range);
    set("sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP);
    if (!has_centred_chroma(coded)) set(&coded == &to ? "dst_h_chr_pos" : "src_h_chr_pos", 0);
    check(sws_init_context(scaler_.get(), nullptr, nullptr), cannot_convert);
    constexpr int unchanged = 1 << 16;  // contrast and saturation
    const int* coefficients = sws_getCoefficients(matrix);
    sws_setColorspaceDetails(scaler_.get(), coefficients, from_range, coefficients, to_range, 0,
                             unchanged, unchanged);
    scaler_settings_ = settings;
  }
  check(sws_scale(scaler_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
        cannot_convert);
}

}  // namespace granule::video::detail
