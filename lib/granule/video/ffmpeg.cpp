#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <granule/core/error.hpp>
#include <granule/video/ffmpeg.hpp>
#include <mutex>
#include <utility>

extern "C" {
#include <libavutil/avstring.h>
}

namespace granule::video::detail {
namespace {

struct Complaints {
  std::string first;
  std::string container;
};

thread_local int quiet_scopes = 0;
thread_local Complaints complaints;
/// Its address marks the codec contexts that are ours.
char our_mark = 0;

bool is_a(const AVClass* kind, void* object) {
  return object != nullptr && *static_cast<const AVClass**>(object) == kind;
}

bool is_our_codec(void* object) {
  return is_a(avcodec_get_class(), object) &&
         static_cast<AVCodecContext*>(object)->opaque == &our_mark;
}

std::string printable(const char* format, va_list arguments) {
  std::array<char, 200> buffer{};
  std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  std::string text = buffer.data();
  // It may quote the file, whose bytes must not steer a terminal.
  std::ranges::replace_if(text, [](char byte) { return byte < ' ' || byte > '~'; }, ' ');
  return text.erase(text.find_last_not_of(" .") + 1);
}

/// FFmpeg has one log for the process, so what the program's own calls cause is printed as before.
void route_log(void* object, int level, const char* format, va_list arguments) {
  if (quiet_scopes == 0) {
    if (!is_our_codec(object)) av_log_default_callback(object, level, format, arguments);
  } else if (level <= AV_LOG_ERROR) {
    std::string text = printable(format, arguments);
    if (is_a(avformat_get_class(), object)) complaints.container = text;
    if (complaints.first.empty()) complaints.first = text;
  }
}

}  // namespace

Quiet::Quiet() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, route_log);
  if (quiet_scopes++ == 0) complaints = {};
}

Quiet::~Quiet() { --quiet_scopes; }

std::string Quiet::take_complaint() { return std::exchange(complaints, {}).first; }

std::string Quiet::container_complaint() { return complaints.container; }

std::string explain(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  std::string detail = Quiet::take_complaint();
  return detail.empty() ? text.data() : fmt::format("{} ({})", text.data(), detail);
}

int check(int code, std::string_view failure) {
  if (code < 0) throw Error(fmt::format("{}: {}", failure, explain(code)));
  complaints = {};
  return code;
}

CodecOwner make_context(const AVCodec& codec) {
  CodecOwner context(allocated(avcodec_alloc_context3(&codec)));
  context->opaque = &our_mark;
  return context;
}

CodecOwner open_decoder(const AVCodecParameters& parameters, AVRational time_base,
                        std::string_view failure) {
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) {
    throw Error(fmt::format("{}: this FFmpeg cannot decode {}", failure,
                            avcodec_get_name(parameters.codec_id)));
  }
  CodecOwner decoder = make_context(*codec);
  check(avcodec_parameters_to_context(decoder.get(), &parameters), failure);
  decoder->pkt_timebase = time_base;
  check(avcodec_open2(decoder.get(), codec, nullptr), failure);
  return decoder;
}

bool is_one_of(const char* name, const char* names) { return av_match_list(name, names, ',') > 0; }

}  // namespace granule::video::detail
