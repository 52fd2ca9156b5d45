#pragma once

// Not a public header.

#include <granule/files/file.hpp>
#include <granule/video/ffmpeg.hpp>
#include <granule/video/reader.hpp>
#include <string>
#include <vector>

namespace granule::video::detail {

/// Follows an input's label where the two cannot be told apart.
inline constexpr std::string_view unreadable = " is not a video, or is cut short";

/// The packets of an input. FFmpeg ends most truncated files as if they were whole; this does not.
class Demuxer {
 public:
  Demuxer(const std::string& input, const ReadOptions& options);

  AVFormatContext& file() const { return *file_; }
  AVStream& video() const { return *video_; }
  /// The input as messages name it.
  const std::string& label() const { return label_; }

  /// Fills `packet`, with times that count from the start of the clip. Returns false at the end.
  bool read(AVPacket& packet);
  /// Throws an error that says how far the input was good, unless it is being salvaged.
  void report_damage(std::string_view why) const;

 private:
  void open(const std::string& url, const ReadOptions& options);
  bool must_seek_back() const;
  std::string download(const std::string& url, const ReadOptions& options);
  void check_framing(const std::string& path);
  void check_index() const;
  std::int64_t stated_length() const;
  void check_end(const std::string& complaint) const;
  void shift_times(AVPacket& packet);
  bool is_format(const char* names) const { return is_one_of(file_->iformat->name, names); }

  std::string label_;
  bool salvage_;
  bool framing_checked_ = false;
  std::string early_complaint_;
  files::File copy_;  ///< Of a URL that cannot seek, if that was needed.
  Owner<AVFormatContext, avformat_close_input> file_;
  AVStream* video_ = nullptr;
  std::int64_t shift_ = 0;              ///< What is added to times, in microseconds.
  std::int64_t reached_ = 0;            ///< The latest shifted time so far, likewise.
  std::vector<std::int64_t> expected_;  ///< Each stream's next shifted time, likewise.
  std::int64_t last_packet_end_ = 0;    ///< In bytes.
};

}  // namespace granule::video::detail
