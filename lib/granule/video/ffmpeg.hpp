#pragma once

// FFmpeg's C interface with owners and exceptions. Not a public header.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <granule/video/clip.hpp>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

namespace granule::video::detail {

template <auto free>
struct FreeWith {
  template <class T>
  void operator()(T* object) const {
    if constexpr (requires { free(&object); }) {
      free(&object);
    } else {
      free(object);
    }
  }
};

/// Owns an object that FFmpeg releases with `free`.
template <class T, auto free>
using Owner = std::unique_ptr<T, FreeWith<free>>;

using CodecOwner = Owner<AVCodecContext, avcodec_free_context>;
using FrameOwner = Owner<AVFrame, av_frame_free>;
using PacketOwner = Owner<AVPacket, av_packet_free>;
using ParametersOwner = Owner<AVCodecParameters, avcodec_parameters_free>;

/// Returns what FFmpeg allocated, or throws `std::bad_alloc`.
template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

/// While one lives, FFmpeg prints nothing from this thread, and its errors are kept for messages.
class Quiet {
 public:
  Quiet();
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
  ~Quiet();

  /// The first error that FFmpeg logged since this was last called, or "".
  static std::string take_complaint();
  /// Likewise the last that a container logged, as opposed to a codec or a protocol.
  static std::string container_complaint();
};

/// FFmpeg's words for an error `code`, with its complaint, if it made one.
std::string explain(int code);

/// Returns `code`, or if that is an error throws `granule::Error` with "`failure`: why".
int check(int code, std::string_view failure);

/// A context for `codec` whose threads print nothing.
CodecOwner make_context(const AVCodec& codec);

/// An opened decoder. Throws "`failure`: why".
CodecOwner open_decoder(const AVCodecParameters& parameters, AVRational time_base,
                        std::string_view failure);

/// Gives `frame` to `encoder`, or null at the end, and each packet that is ready to `take`.
void encode(AVCodecContext& encoder, const AVFrame* frame, std::string_view failure, auto take) {
  check(avcodec_send_frame(&encoder, frame), failure);
  PacketOwner packet(allocated(av_packet_alloc()));
  while (true) {
    int code = avcodec_receive_packet(&encoder, packet.get());
    if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return;
    check(code, failure);
    take(*packet);
  }
}

/// The values in one of FFmpeg's lists, which ends with `end` and may be null.
template <class T>
std::span<const T> listed(const T* list, T end) {
  std::size_t size = 0;
  while (list != nullptr && list[size] != end) ++size;
  return {list, size};
}

/// Whether `name` is one of the comma-separated `names`.
bool is_one_of(const char* name, const char* names);

/// Options on their way to an FFmpeg call, which removes those that it knows.
class Options {
 public:
  Options() = default;
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&dictionary_); }

  void set(const std::string& name, const std::string& value) {
    av_dict_set(&dictionary_, name.c_str(), value.c_str(), 0);
  }
  bool has(const std::string& name) const {
    return av_dict_get(dictionary_, name.c_str(), nullptr, 0) != nullptr;
  }
  AVDictionary** get() { return &dictionary_; }

 private:
  AVDictionary* dictionary_ = nullptr;
};

inline AVRational rational(Fraction fraction) { return {fraction.numerator, fraction.denominator}; }

}  // namespace granule::video::detail
