#include <algorithm>
#include <cstdlib>
#include <granule/core/error.hpp>
#include <granule/video/description.hpp>
#include <granule/video/sound_writer.hpp>

namespace granule::video::detail {
namespace {

/// Sound that names only its number of channels gets their usual layout.
void name_channels(AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default(&layout, layout.nb_channels);
}

int choose_sample_rate(const AVCodec& codec, int wanted) {
  auto rates = listed(codec.supported_samplerates, 0);
  if (rates.empty()) return wanted;
  return std::ranges::min(
      rates, {}, [&](int rate) { return std::pair(rate < wanted, std::abs(rate - wanted)); });
}

}  // namespace

SoundWriter::SoundWriter(Muxer& muxer, const SoundTrack& track)
    : muxer_(muxer), time_base_(rational(track.time_base)), stream_(muxer.add_stream(time_base_)) {
  store_tags(track.tags, stream_.metadata);
  stream_.disposition = track.disposition;
  ParametersOwner parameters = make_parameters(track);
  if (muxer.accepts_sound(*parameters)) {
    check(avcodec_parameters_copy(stream_.codecpar, parameters.get()), muxer.failure());
    return;
  }
  decoder_ = open_decoder(*parameters, time_base_, muxer.failure());
  open_encoder();
  check(avcodec_parameters_from_context(stream_.codecpar, encoder_.get()), muxer.failure());
  stream_.time_base = encoder_->time_base;
  queue_.reset(
      allocated(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1)));
  resampler_.reset(allocated(swr_alloc()));
  av_opt_set_int(resampler_.get(), "async", 1, 0);  // fills gaps with silence, to stay in step
}

/// Keeps the channels and the rate if the codec and the container allow, and else settles for
/// what all of them take.
void SoundWriter::open_encoder() {
  const AVCodec* codec = avcodec_find_encoder(muxer_.format().audio_codec);
  if (codec == nullptr) {
    throw Error(muxer_.failure() + ": this FFmpeg cannot encode its sound, as " +
                avcodec_get_name(muxer_.format().audio_codec));
  }
  int code = 0;
  for (int channels : {decoder_->ch_layout.nb_channels, 2}) {
    encoder_ = muxer_.make_encoder(*codec);
    av_channel_layout_default(&encoder_->ch_layout, channels);
    bool any_rate = code == 0 && !muxer_.is_format("flv");
    encoder_->sample_rate = choose_sample_rate(*codec, any_rate ? decoder_->sample_rate : 44100);
    encoder_->sample_fmt = codec->sample_fmts[0];
    encoder_->time_base = {1, encoder_->sample_rate};
    encoder_->bit_rate = std::int64_t{encoder_->sample_rate >= 32000 ? 96000 : 48000} * channels;
    code = avcodec_open2(encoder_.get(), codec, nullptr);
    if (code >= 0) break;
  }
  check(code, muxer_.failure());
}

void SoundWriter::write(const SoundPacket& sound) {
  PacketOwner packet = make_packet(sound);
  if (decoder_) return decode(packet.get());

  // Containers refuse a time that is missing or that falls, by their own clock. Most refuse a tie.
  av_packet_rescale_ts(packet.get(), time_base_, stream_.time_base);
  int least_step = (muxer_.format().flags & AVFMT_TS_NONSTRICT) != 0 ? 0 : 1;
  last_time_ =
      packet->pts == AV_NOPTS_VALUE ? last_end_ : std::max(packet->pts, last_time_ + least_step);
  last_end_ = last_time_ + std::max<std::int64_t>(packet->duration, 1);
  packet->pts = packet->dts = last_time_;
  muxer_.write(*packet, stream_, stream_.time_base);
}

void SoundWriter::finish() {
  if (!decoder_) return;
  decode(nullptr);
  if (swr_is_initialized(resampler_.get()) != 0) resample(nullptr);
  encode_queued(1);
  send(nullptr);
}

/// A packet that cannot be decoded is what it would be in a player: a moment of silence.
void SoundWriter::decode(const AVPacket* packet) {
  avcodec_send_packet(decoder_.get(), packet);
  FrameOwner samples(allocated(av_frame_alloc()));
  while (avcodec_receive_frame(decoder_.get(), samples.get()) == 0) resample(samples.get());
}

void SoundWriter::resample(AVFrame* samples) {
  SwrContext* resampler = resampler_.get();
  FrameOwner converted = make_samples();
  if (samples != nullptr) {
    name_channels(samples->ch_layout);
    if (next_sample_ == AV_NOPTS_VALUE) {
      next_sample_ = av_rescale_q(samples->pts == AV_NOPTS_VALUE ? 0 : samples->pts, time_base_,
                                  encoder_->time_base);
    }
    if (samples->pts != AV_NOPTS_VALUE && swr_is_initialized(resampler) != 0) {
      std::int64_t fine_rate = std::int64_t{samples->sample_rate} * encoder_->sample_rate;
      swr_next_pts(resampler, av_rescale(samples->pts, time_base_.num * fine_rate, time_base_.den));
    }
  }
  int code = swr_convert_frame(resampler, converted.get(), samples);
  if (code == AVERROR_INPUT_CHANGED) {  // broadcasts switch between stereo and surround
    swr_close(resampler);
    code = swr_convert_frame(resampler, converted.get(), samples);
  }
  check(code, muxer_.failure());
  check(av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(converted->extended_data),
                            converted->nb_samples),
        muxer_.failure());
  encode_queued(std::max(encoder_->frame_size, 1));
}

void SoundWriter::encode_queued(int at_least) {
  for (int queued = 0; (queued = av_audio_fifo_size(queue_.get())) >= at_least;) {
    FrameOwner samples = make_samples();
    samples->nb_samples =
        encoder_->frame_size > 0 ? std::min(queued, encoder_->frame_size) : queued;
    check(av_frame_get_buffer(samples.get(), 0), muxer_.failure());
    av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(samples->extended_data),
                       samples->nb_samples);
    samples->pts = next_sample_;
    next_sample_ += samples->nb_samples;
    send(samples.get());
  }
}

void SoundWriter::send(const AVFrame* samples) {
  encode(*encoder_, samples, muxer_.failure(),
         [&](AVPacket& packet) { muxer_.write(packet, stream_, encoder_->time_base); });
}

FrameOwner SoundWriter::make_samples() const {
  FrameOwner samples(allocated(av_frame_alloc()));
  samples->format = encoder_->sample_fmt;
  samples->sample_rate = encoder_->sample_rate;
  check(av_channel_layout_copy(&samples->ch_layout, &encoder_->ch_layout), muxer_.failure());
  return samples;
}

}  // namespace granule::video::detail
