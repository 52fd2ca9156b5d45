#include <algorithm>
#include <cmath>
#include <granule/core/error.hpp>
#include <granule/video/converter.hpp>
#include <granule/video/thumbnail.hpp>

namespace granule::video {
namespace {

constexpr std::string_view cannot_make_jpeg = "cannot make a JPEG";
constexpr int jpeg_quantizer = 4;

/// For each of `to` positions along a side of `from` pixels, two pixels that lie under it.
std::vector<std::array<std::size_t, 2>> samples_along(int from, int to, std::size_t stride) {
  std::vector<std::array<std::size_t, 2>> samples(to);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    auto at = [&](std::size_t quarter) { return (4 * index + quarter) * from / to / 4 * stride; };
    samples[index] = {at(1), at(3)};
  }
  return samples;
}

Frame shrunk(const Frame& frame, int longest_side) {
  double aspect = frame.clip.pixel_aspect.value();
  double width = frame.width * (std::isfinite(aspect) && aspect > 0 ? aspect : 1);
  double scale = std::min(1.0, longest_side / std::max<double>(width, frame.height));
  auto scaled = [&](double side) {
    return std::max(1, static_cast<int>(std::lround(side * scale)));
  };
  Frame small{.clip = {.rotation = frame.clip.rotation, .mirrored = frame.clip.mirrored}};
  small.resize(scaled(width), scaled(frame.height));

  auto columns = samples_along(frame.width, small.width, 3);
  std::uint8_t* pixel = small.pixels.data();
  for (auto rows : samples_along(frame.height, small.height, std::size_t{3} * frame.width)) {
    const std::uint8_t* upper = &frame.pixels[rows[0]];
    const std::uint8_t* lower = &frame.pixels[rows[1]];
    for (auto [left, right] : columns) {
      for (int colour = 0; colour < 3; ++colour) {
        *pixel++ = (upper[left + colour] + upper[right + colour] + lower[left + colour] +
                    lower[right + colour] + 2) /
                   4;
      }
    }
  }
  return small;
}

std::string to_jpeg(const Frame& frame) {
  using namespace detail;
  FrameOwner picture(allocated(av_frame_alloc()));
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
  check(codec == nullptr ? AVERROR_ENCODER_NOT_FOUND : 0, cannot_make_jpeg);
  CodecOwner encoder = make_context(*codec);
  picture->width = encoder->width = frame.width;
  picture->height = encoder->height = frame.height;
  picture->format = encoder->pix_fmt = AV_PIX_FMT_YUVJ420P;
  picture->chroma_location = AVCHROMA_LOC_CENTER;
  picture->quality = jpeg_quantizer * FF_QP2LAMBDA;
  encoder->flags |= AV_CODEC_FLAG_QSCALE;
  encoder->time_base = {1, 1};
  av_opt_set(encoder->priv_data, "huffman", "default", 0);  // Fitted tables take a second pass.
  check(avcodec_open2(encoder.get(), codec, nullptr), cannot_make_jpeg);
  check(av_frame_get_buffer(picture.get(), 0), cannot_make_jpeg);
  Converter().write(frame, *picture);

  std::string jpeg;
  encode(*encoder, picture.get(), cannot_make_jpeg,
         [&](const AVPacket& packet) { jpeg.assign(packet.data, packet.data + packet.size); });
  return jpeg;
}

}  // namespace

std::string thumbnail(const Frame& frame, int longest_side) {
  frame.check();
  if (frame.pixels.empty() || longest_side < 1) throw Error("a JPEG needs at least one pixel");
  detail::Quiet quiet;
  return to_jpeg(upright(shrunk(frame, longest_side)));
}

}  // namespace granule::video
