#pragma once

#include <chrono>
#include <granule/core/error.hpp>
#include <granule/video/frame.hpp>
#include <memory>
#include <optional>
#include <string>

namespace granule::video {

/// The input is damaged or cut short, though `ReadOptions::salvage` may get frames from it.
class DamagedVideo : public Error {
 public:
  using Error::Error;
};

/// How a `Reader` treats its input.
struct ReadOptions {
  /// The frames a second of input that has no timing, such as images. 25 unless given.
  std::optional<Fraction> frame_rate;
  /// Whether to read what can be read of a damaged or truncated input, rather than throw.
  bool salvage = false;
  /// How long a URL may stay silent.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
};

/// Decodes a video, on the calling thread. Every failure throws.
class Reader {
 public:
  /// Opens a file, a URL, "-" for standard input, or images by a pattern such as "shot%03d.png"
  /// or "*.jpg". Throws if that is no video, or can already be seen to be cut short.
  explicit Reader(const std::string& input, const ReadOptions& options = {});
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  /// The next frame, or nothing after the last. Times count from the start of the clip, and rise.
  std::optional<Frame> read();

 private:
  class Decoder;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace granule::video
