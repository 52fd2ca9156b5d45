#pragma once

// Not a public header.

#include <cstddef>
#include <granule/files.hpp>
#include <optional>
#include <string>
#include <vector>

namespace granule::video::detail {

/// Where a video's bytes wait until it is complete.
class Destination {
 public:
  /// With `images`, each packet is a file of its own, numbered as the pattern in `path` says.
  Destination(std::string path, bool images);

  /// What FFmpeg should open to write the bytes.
  std::string url() const;
  /// Whether FFmpeg can seek there, and read back.
  bool can_seek() const { return replacement_ && replacement_->is_draft(); }
  std::string draft_name() const { return replacement_ ? replacement_->draft_name() : ""; }

  /// Notes that the next `size` bytes are a packet.
  void add_packet(std::size_t size);
  /// Puts the file or the images in place. FFmpeg must have closed the URL.
  void commit();

 private:
  std::string image_name(std::size_t index) const;

  std::string path_;
  bool images_;
  std::optional<files::Replacement> replacement_;
  files::File stream_;  ///< Standard output, or numbered images one after another.
  std::vector<std::size_t> image_sizes_;
};

}  // namespace granule::video::detail
