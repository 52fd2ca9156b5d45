#pragma once

#include <granule/video/frame.hpp>
#include <map>
#include <memory>
#include <string>

namespace granule::video {

/// How a `Writer` encodes. The names are FFmpeg's.
struct WriteOptions {
  /// The container, such as "matroska". By default the path's extension decides.
  std::string format;
  /// The video encoder, such as "ffv1". By default the container decides.
  std::string codec;
  /// Options for that encoder, such as {"crf", "16"}. One that it does not know is an error.
  std::map<std::string, std::string> codec_options;
};

/// Encodes frames with their timing, rotation, colours and sound. Nothing appears at the path, and
/// a file that is there stays as it is, until `finish` succeeds. Every failure throws.
class Writer {
 public:
  /// Prepares to write a file, "-" for standard output, or images by a pattern such as
  /// "shot%03d.png". Throws at once if the path, the format or the codec will not do.
  explicit Writer(const std::string& path, const WriteOptions& options = {});
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  /// Discards what was written, unless it was finished.
  ~Writer();

  /// Adds a frame. The first one's size and clip are the video's, and others are scaled to fit. A
  /// frame whose time is not after that of the one before is shown when that one ends.
  void write(Frame frame);
  /// Completes the video and puts it in place. Throws if there was no frame.
  void finish();

  /// On a file system without unnamed files, the hidden file that a killed process would leave
  /// behind; otherwise "".
  std::string draft_name() const;

 private:
  class Encoding;
  std::unique_ptr<Encoding> take_encoding();

  std::unique_ptr<Encoding> encoding_;
};

}  // namespace granule::video
