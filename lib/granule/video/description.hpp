#pragma once

// Translates between FFmpeg's descriptions of streams and a `Clip`. Not a public header.

#include <granule/video/ffmpeg.hpp>
#include <granule/video/frame.hpp>

namespace granule::video::detail {

/// All but the colours and the sound, which the pictures and the tracks describe.
Clip describe_clip(AVFormatContext& file, AVStream& video);
/// Adds what a decoded picture says of itself.
void describe_picture(const AVFrame& picture, Clip& clip);
SoundTrack describe_track(const AVStream& stream);
SoundPacket describe_packet(const AVPacket& packet, int track);

ParametersOwner make_parameters(const SoundTrack& track);
PacketOwner make_packet(const SoundPacket& sound);
void store_tags(const Tags& tags, AVDictionary*& dictionary);
/// Tells players to turn and mirror `video` as `clip` says.
void store_rotation(const Clip& clip, AVStream& video);

}  // namespace granule::video::detail
