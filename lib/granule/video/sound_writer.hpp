#pragma once

// Not a public header.

#include <granule/video/frame.hpp>
#include <granule/video/muxer.hpp>

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

namespace granule::video::detail {

/// Stores a sound track as a stream of a container: as it is if the container can hold it, and
/// otherwise in the container's usual codec.
class SoundWriter {
 public:
  SoundWriter(Muxer& muxer, const SoundTrack& track);

  void write(const SoundPacket& sound);
  void finish();

 private:
  void open_encoder();
  void decode(const AVPacket* packet);
  void resample(AVFrame* samples);
  void encode_queued(int at_least);
  void send(const AVFrame* samples);
  FrameOwner make_samples() const;

  Muxer& muxer_;
  AVRational time_base_;
  AVStream& stream_;
  std::int64_t last_time_ = AV_NOPTS_VALUE, last_end_ = 0;

  // These are null while packets are stored as they are.
  CodecOwner decoder_, encoder_;
  Owner<SwrContext, swr_free> resampler_;
  Owner<AVAudioFifo, av_audio_fifo_free> queue_;
  std::int64_t next_sample_ = AV_NOPTS_VALUE;
};

}  // namespace granule::video::detail
