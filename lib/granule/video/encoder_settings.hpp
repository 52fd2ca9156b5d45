#pragma once

// The choices that a user of the ffmpeg command would have to make. Not a public header.

#include <granule/video/muxer.hpp>
#include <granule/video/writer.hpp>

namespace granule::video::detail {

/// The encoder that `options` name, or else the container's usual one. Throws if there is none, or
/// if it does not know one of the options.
const AVCodec& choose_encoder(const Muxer& muxer, const WriteOptions& options);

/// Whether frames can be stored only at a constant rate.
bool needs_constant_rate(const Muxer& muxer, const AVCodec& codec);

/// An opened encoder for frames like `first`, at a quality that leaves brush strokes intact.
CodecOwner open_encoder(const Muxer& muxer, const AVCodec& codec, const WriteOptions& options,
                        const Frame& first);

}  // namespace granule::video::detail
