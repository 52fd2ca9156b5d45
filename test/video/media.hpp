#pragma once

// Makes test videos, and examines them, with the ffmpeg and ffprobe commands: a second opinion
// that shares no code with Granule.

#include <hwy/targets.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <granule/video/frame.hpp>
#include <granule/video/reader.hpp>
#include <granule/video/writer.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "files/folder.hpp"
#include "support/catch.hpp"

namespace test {

using granule::video::Frame;

/// What a shell command prints.
inline std::string output_of(const std::string& command) {
  FILE* pipe = ::popen(command.c_str(), "r");
  std::string text;
  std::array<char, 1 << 16> buffer;
  while (std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe)) {
    text.append(buffer.data(), count);
  }
  INFO(command);
  REQUIRE(::pclose(pipe) == 0);
  return text;
}

inline std::string ffmpeg(const std::string& arguments) {
  return output_of("ffmpeg -nostdin -v error -y " + arguments);
}

/// ffprobe's values for `entries` of a stream, such as "v" or "a:1", with spaces between.
inline std::string probe(const std::string& path, const std::string& stream,
                         const std::string& entries) {
  return output_of("printf %s \"$(ffprobe -v error -of default=nw=1:nk=1 -select_streams " +
                   stream + " -show_entries " + entries + " " + path + " | xargs)\"");
}

/// Arguments of ffmpeg for a second of moving, smooth colours, and for a second of sound.
inline const std::string moving_colours =
    "-f lavfi -i \"nullsrc=s=96x64:r=10:d=1,format=gbrp,"
    "geq=r='128+100*sin(X/15+N)':g='30+3*Y':b='128+110*cos((X+Y)/20)'\" ";
inline const std::string tone = "-f lavfi -i sine=r=44100:d=1 ";

/// For each video, all the pixels that a player would show, as RGB. Starting ffmpeg takes longer
/// than its work here, so it does them together.
inline std::vector<std::string> shown_pixels(const std::vector<std::string>& paths) {
  Folder folder;
  std::string inputs, outputs;
  for (const std::string& path : paths) inputs += " -i " + path;
  std::istringstream formats(
      output_of("ffmpeg -nostdin -v verbose" + inputs + " 2>&1 | grep 'Stream #.*: Video:'"));
  for (std::size_t index = 0; index < paths.size(); ++index) {
    std::string format;
    REQUIRE(std::getline(formats, format));
    auto says = [&](const char* word) { return format.find(word) != std::string::npos; };
    // Unless told, ffmpeg takes halved chroma to lie between its columns, whatever the file says.
    bool on_left = says(" yuv4") && !says(" yuv444") && !says("center");
    outputs += " -map " + std::to_string(index) + ":v" +
               (on_left ? " -vf scale=in_h_chr_pos=0:flags=accurate_rnd+full_chroma_int" : "") +
               " -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo " +
               folder / std::to_string(index);
  }
  ffmpeg("-vsync passthrough" + inputs + outputs);
  std::vector<std::string> shown;
  while (shown.size() < paths.size())
    shown.push_back(contents(folder / std::to_string(shown.size())));
  return shown;
}

inline std::string shown_pixels(const std::string& path) {
  return shown_pixels(std::vector{path})[0];
}

inline std::string pixels_of(const std::vector<Frame>& frames) {
  std::string pixels;
  for (const Frame& frame : frames) pixels.append(frame.pixels.begin(), frame.pixels.end());
  return pixels;
}

/// The mean distance between two sets of pixels, in levels.
inline double distance(const std::string& one, const std::string& other) {
  REQUIRE(one.size() == other.size());
  double sum = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    sum += std::abs(static_cast<unsigned char>(one[i]) - static_cast<unsigned char>(other[i]));
  }
  return sum / static_cast<double>(one.size());
}

inline std::vector<Frame> read_all(const std::string& input,
                                   const granule::video::ReadOptions& options = {}) {
  granule::video::Reader reader(input, options);
  std::vector<Frame> frames;
  while (auto frame = reader.read()) frames.push_back(std::move(*frame));
  return frames;
}

/// Returns `path`.
inline std::string write_all(const std::vector<Frame>& frames, const std::string& path,
                             const granule::video::WriteOptions& options = {}) {
  granule::video::Writer writer(path, options);
  for (const Frame& frame : frames) writer.write(frame);
  writer.finish();
  return path;
}

/// Runs `body` once for each set of vector instructions that this processor has.
void on_every_target(auto body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  for (std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
}

}  // namespace test
