#pragma once

#include <cstdint>
#include <granule/video/clip.hpp>
#include <vector>

namespace granule::video {

/// A piece of one sound track, still compressed.
struct SoundPacket {
  int track = 0;              ///< Its index in `Clip::sound_tracks`.
  std::int64_t time = 0;      ///< In ticks of that track's time base.
  std::int64_t duration = 0;  ///< Likewise.
  std::vector<std::uint8_t> data;
  std::vector<std::uint8_t> skipped_samples;  ///< FFmpeg's note of padding to drop, if any.

  bool operator==(const SoundPacket&) const = default;
  void serialize(auto& archive, unsigned /*version*/) {
    archive & track & time & duration & data & skipped_samples;
  }
};

/// One picture of a video, with the sound that was stored beside it. A frame describes its clip
/// too, so a stage needs nothing else, on whichever rank it runs.
struct Frame {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Red, green and blue, row by row from the top, unpadded.
  std::int64_t time = 0;             ///< When it appears, in ticks of `clip.time_base`.
  std::int64_t duration = 1;         ///< For how many ticks.
  std::vector<SoundPacket> sound;
  Clip clip;

  /// When it appears, in seconds.
  double seconds() const { return static_cast<double>(time) * clip.time_base.value(); }
  /// Sets the size, and makes room for the pixels, whose values are then unspecified.
  void resize(int new_width, int new_height);
  /// Throws `granule::Error` unless `pixels` has three bytes for each of width × height pixels.
  void check() const;

  bool operator==(const Frame&) const = default;
  void serialize(auto& archive, unsigned /*version*/) {
    archive & width & height & pixels & time & duration & sound & clip;
  }
};

/// The frame as a player shows it: its pixels turned, to the nearest quarter turn, and mirrored as
/// its clip says, and its clip saying so no more.
Frame upright(Frame frame);

}  // namespace granule::video
