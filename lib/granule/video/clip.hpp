#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace granule::video {

/// An exact ratio, such as the 30000/1001 frames a second of NTSC.
struct Fraction {
  int numerator = 1;
  int denominator = 1;

  /// The quotient.
  double value() const { return static_cast<double>(numerator) / denominator; }
  bool operator==(const Fraction&) const = default;
  void serialize(auto& archive, unsigned /*version*/) { archive & numerator & denominator; }
};

/// What the pixels' values mean, by the code points of ITU-T H.273, where 2 is "not stated".
struct Colours {
  int primaries = 2;
  int transfer = 2;
  int matrix = 0;           ///< How the file stored them; 0 is RGB. Frames are always RGB.
  bool full_range = false;  ///< Whether the file's YCbCr used all of 0 to 255.

  bool operator==(const Colours&) const = default;
  void serialize(auto& archive, unsigned /*version*/) {
    archive & primaries & transfer & matrix & full_range;
  }
};

/// Titles, languages and the like.
using Tags = std::map<std::string, std::string>;

/// What it takes to store or decode a track's packets. The names are those of FFmpeg's
/// AVCodecParameters.
struct SoundTrack {
  std::string codec;
  std::string channel_layout;
  Fraction time_base;
  int sample_rate = 0;
  int format = 0;
  int profile = 0;
  int frame_size = 0;
  int block_align = 0;
  int bits_per_coded_sample = 0;
  int bits_per_raw_sample = 0;
  int initial_padding = 0;
  int seek_preroll = 0;
  int disposition = 0;
  std::int64_t bit_rate = 0;
  std::vector<std::uint8_t> extradata;
  Tags tags;

  bool operator==(const SoundTrack&) const = default;
  void serialize(auto& archive, unsigned /*version*/) {
    archive & codec & channel_layout & time_base & sample_rate & format & profile & frame_size;
    archive & block_align & bits_per_coded_sample & bits_per_raw_sample & initial_padding;
    archive & seek_preroll & disposition & bit_rate & extradata & tags;
  }
};

/// What the frames of one video have in common.
struct Clip {
  Fraction time_base{1, 25};   ///< The seconds in one tick of a frame's `time`.
  Fraction frame_rate{25, 1};  ///< The usual rate; each frame's own time is what counts.
  Fraction pixel_aspect;       ///< A pixel's width over its height.
  double rotation = 0;         ///< The degrees by which a player turns the picture, clockwise.
  bool mirrored = false;       ///< Whether it then swaps left and right.
  double seconds = 0;          ///< The stated length, or 0 if there is none.
  Colours colours;
  std::vector<SoundTrack> sound_tracks;
  Tags tags;

  bool operator==(const Clip&) const = default;
  void serialize(auto& archive, unsigned /*version*/) {
    archive & time_base & frame_rate & pixel_aspect & rotation & mirrored & seconds & colours;
    archive & sound_tracks & tags;
  }
};

}  // namespace granule::video
