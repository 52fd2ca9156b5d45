#include <fcntl.h>
#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <granule/core/error.hpp>
#include <granule/files/file.hpp>
#include <granule/video/demuxer.hpp>
#include <granule/video/framing.hpp>

namespace granule::video::detail {
namespace {

constexpr AVRational microseconds{1, AV_TIME_BASE};

bool is_present(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool matches_any_file(const std::string& pattern) {
  glob_t found{};
  bool any = ::glob(pattern.c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &found) == 0;
  ::globfree(&found);
  return any;
}

std::string url_of(const std::string& input) {
  if (input == "-") return "pipe:0";
  // FFmpeg would take "12:30.mp4" for a protocol.
  bool is_path = is_present(input) || avio_find_protocol_name(input.c_str()) == nullptr;
  bool misleads = input.find(':') < input.find('/') && input.find("://") == std::string::npos;
  return is_path && misleads ? "./" + input : input;
}

void set_network_options(Options& settings, const ReadOptions& options) {
  settings.set("rw_timeout", std::to_string(std::chrono::microseconds(options.timeout).count()));
  settings.set("tls_verify", "1");
}

}  // namespace

Demuxer::Demuxer(const std::string& input, const ReadOptions& options)
    : label_(input == "-" ? "standard input" : files::in_quotes(input)), salvage_(options.salvage) {
  open(url_of(input), options);
  if (must_seek_back()) {
    if (!input.starts_with("http")) {
      throw Error(fmt::format(
          "cannot read {}: its index is at its end, so it cannot come from a pipe", label_));
    }
    open(download(input, options), options);
  }
  check_index();

  // This reads ahead, so it may be the one to meet the end of a short file.
  int code = avformat_find_stream_info(file_.get(), nullptr);
  if (file_->pb != nullptr && file_->pb->eof_reached != 0) {
    early_complaint_ = Quiet::container_complaint();
  }
  check(code, label_ + std::string(unreadable));

  int index = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  // FFmpeg offers a song's cover as a video, and a text file as a film of a terminal.
  if (index < 0 || (file_->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0 ||
      is_format("tty,bin,xbin,adf,idf")) {
    throw Error(fmt::format("{}{}: it has no moving pictures", label_, unreadable));
  }
  video_ = file_->streams[index];
  if (file_->start_time != AV_NOPTS_VALUE) shift_ = -file_->start_time;
}

void Demuxer::open(const std::string& url, const ReadOptions& options) {
  Options settings;
  set_network_options(settings, options);
  settings.set("start_number_range", "100000");  // cameras seldom count from 1
  if (auto rate = options.frame_rate) {
    settings.set("framerate", fmt::format("{}/{}", rate->numerator, rate->denominator));
  }
  if (is_present(url)) {
    settings.set("pattern_type", "none");
    check_framing(url);
  } else if (url.find('*') != std::string::npos) {
    if (url.find("://") == std::string::npos && !matches_any_file(url))
      throw Error("no file matches " + label_);
    settings.set("pattern_type", "glob");
  }

  const AVInputFormat* known_format = file_ ? file_->iformat : nullptr;
  AVFormatContext* opened = nullptr;
  int code = avformat_open_input(&opened, url.c_str(), known_format, settings.get());
  file_.reset(opened);
  bool bad_bytes = code == AVERROR_INVALIDDATA || code == AVERROR_EOF ||
                   (code != AVERROR(ENOENT) && !Quiet::container_complaint().empty());
  check(code, bad_bytes ? label_ + std::string(unreadable) : "cannot read " + label_);
  if (options.frame_rate && settings.has("framerate")) {
    throw Error(label_ + " has its own timing, so it takes no frame rate");
  }
}

/// Copies a URL whose server cannot seek to a temporary file, and returns a path to that.
std::string Demuxer::download(const std::string& url, const ReadOptions& options) {
  avio_closep(&file_->pb);  // the server may take one client at a time
  Options settings;
  set_network_options(settings, options);
  AVIOContext* opened = nullptr;
  check(avio_open2(&opened, url.c_str(), AVIO_FLAG_READ, nullptr, settings.get()),
        "cannot read " + label_);
  Owner<AVIOContext, avio_closep> remote(opened);

  copy_ = files::File::temporary(files::temporary_folder());
  std::vector<char> buffer(1 << 16);
  int count = 0;
  while ((count = avio_read(opened, reinterpret_cast<unsigned char*>(buffer.data()),
                            static_cast<int>(buffer.size()))) > 0) {
    copy_.write({buffer.data(), static_cast<std::size_t>(count)});
  }
  if (count != AVERROR_EOF) report_damage(explain(count));
  return fmt::format("/proc/self/fd/{}", copy_.descriptor());
}

/// Refuses a truncated file at once, rather than after most of the work.
void Demuxer::check_framing(const std::string& path) {
  std::error_code ignored;
  if (salvage_ || !std::filesystem::is_regular_file(path, ignored)) return;
  if (ends_within_block(files::File::open(path, O_RDONLY))) {
    throw DamagedVideo(label_ + " is cut short: it ends before its container does");
  }
  framing_checked_ = true;
}

bool Demuxer::must_seek_back() const {
  if (!is_format("mp4") || file_->pb->seekable != 0 || file_->nb_streams == 0) return false;
  const AVIndexEntry* first = avformat_index_get_entry(file_->streams[0], 0);
  std::int64_t buffered_from = file_->pb->pos - (file_->pb->buf_end - file_->pb->buffer);
  return first != nullptr && first->pos < buffered_from;
}

/// Refuses at once a file whose index points beyond its end.
void Demuxer::check_index() const {
  std::int64_t size = is_format("mp4") && !salvage_ ? avio_size(file_->pb) : 0;
  if (size <= 0) return;
  for (AVStream* stream : std::span(file_->streams, file_->nb_streams)) {
    const AVIndexEntry* last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    if (last != nullptr && last->pos + last->size > size) {
      throw DamagedVideo(fmt::format("{} is cut short: it has {} bytes of at least {}", label_,
                                     size, last->pos + last->size));
    }
  }
}

bool Demuxer::read(AVPacket& packet) {
  Quiet::take_complaint();
  int code = 0;
  do {
    av_packet_unref(&packet);
    code = av_read_frame(file_.get(), &packet);
  } while (code == AVERROR(EAGAIN));

  if (code == AVERROR_EOF) {
    check_end(early_complaint_.empty() ? Quiet::container_complaint() : early_complaint_);
  } else if (code < 0) {
    report_damage(explain(code));
  }
  if (code < 0) return false;

  // Joining transport streams flags sound packets as well, so there the decoder is the judge.
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && !is_format("mpegts,hls")) {
    report_damage("a packet is incomplete");
  }
  // Matroska skips to its next good cluster, where no decoder would notice.
  if (std::string complaint = Quiet::container_complaint();
      !complaint.empty() && is_format("matroska"))
    report_damage(complaint);
  last_packet_end_ = packet.pos + packet.size;
  shift_times(packet);
  return true;
}

void Demuxer::check_end(const std::string& complaint) const {
  bool only_trailer = framing_checked_ && is_format("gif");
  if (!complaint.empty() && !only_trailer) report_damage(complaint);
  if (file_->pb == nullptr) return;
  // These end without a word where a pipe or a URL is cut short, but they state their length.
  if (!framing_checked_ && is_format("avi,flv,asf") && stated_length() > reached_ + AV_TIME_BASE) {
    report_damage(fmt::format("it should last {:.1f} s",
                              static_cast<double>(stated_length()) / AV_TIME_BASE));
  }
  if (file_->pb->error < 0 && file_->pb->error != AVERROR_EOF) {
    report_damage(explain(file_->pb->error));
  }
  std::int64_t size = file_->pb->pos, unit = 0;
  if (is_format("yuv4mpegpipe") && size > last_packet_end_) report_damage("it ends within a frame");
  if (av_opt_get_int(file_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &unit) >= 0 &&
      unit > 0 && size % unit != 0) {
    report_damage("it ends within a packet");
  }
}

std::int64_t Demuxer::stated_length() const {
  if (is_format("avi")) {
    constexpr std::int64_t unstated = 1 << 30;
    return av_rescale_q(video_->nb_frames % unstated, video_->time_base, microseconds);
  }
  bool stated = file_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  return stated ? file_->duration + shift_ : 0;
}

void Demuxer::report_damage(std::string_view why) const {
  if (salvage_) return;
  throw DamagedVideo(fmt::format("{} is damaged or cut short near {:.1f} s: {}", label_,
                                 static_cast<double>(reached_) / AV_TIME_BASE, why));
}

void Demuxer::shift_times(AVPacket& packet) {
  const AVStream& stream = *file_->streams[packet.stream_index];
  AVMediaType type = stream.codecpar->codec_type;
  if (packet.dts != AV_NOPTS_VALUE && (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO)) {
    expected_.resize(file_->nb_streams, AV_NOPTS_VALUE);
    std::int64_t& expected = expected_[packet.stream_index];
    std::int64_t time = av_rescale_q(packet.dts, stream.time_base, microseconds);
    // Broadcast formats restart their clock wherever recordings were joined.
    if ((file_->iformat->flags & AVFMT_TS_DISCONT) != 0 && expected != AV_NOPTS_VALUE) {
      std::int64_t jump = time + shift_ - expected;
      if (jump < -AV_TIME_BASE / 2 || jump > 10 * AV_TIME_BASE) shift_ -= jump;
    }
    expected = time + shift_ + av_rescale_q(packet.duration, stream.time_base, microseconds);
    reached_ = std::max(reached_, expected);
  }
  for (std::int64_t* time : {&packet.pts, &packet.dts}) {
    if (*time != AV_NOPTS_VALUE) *time += av_rescale_q(shift_, microseconds, stream.time_base);
  }
}

}  // namespace granule::video::detail
