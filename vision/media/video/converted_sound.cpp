#include "vision/media/video/side_tracks.h"

#include <utility>

namespace mien {
namespace {

using ffmpeg::Owned;

constexpr AVRational soundUnit{1, 48'000};

Owned<AVCodecContext> openSoundEncoder(const Muxer& muxer, int channels) {
    const bool isWebm = std::string_view(muxer.container().name) == "webm";
    const AVCodec* codec = avcodec_find_encoder_by_name(isWebm ? "libopus" : "aac");
    if (!codec)
        return nullptr;
    Owned<AVCodecContext> encoder(avcodec_alloc_context3(codec));
    // The layouts that both encoders, and all players, know.
    av_channel_layout_default(&encoder->ch_layout, channels == 1 ? 1 : channels >= 6 ? 6 : 2);
    encoder->sample_fmt = isWebm ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    encoder->sample_rate = soundUnit.den;
    encoder->time_base = soundUnit;
    encoder->bit_rate = std::int64_t{80'000} * encoder->ch_layout.nb_channels;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return avcodec_open2(encoder.get(), codec, nullptr) < 0 ? nullptr : std::move(encoder);
}

class ConvertedSound : public SideTrack {
public:
    ConvertedSound(Owned<AVCodecContext> decoder, Owned<AVCodecContext> encoder, Muxer& muxer)
        : decoder_(std::move(decoder)), encoder_(std::move(encoder)), muxer_(muxer),
          queue_(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1)) {
        output = &muxer.addTrack();
        muxer.attempt([this] { return avcodec_parameters_from_context(output->codecpar, encoder_.get()); });
        output->time_base = soundUnit;
    }

    void add(AVPacket& packet) override { decode(&packet); }

    void finish() override {
        decode(nullptr);
        if (const int rest = av_audio_fifo_size(queue_.get()); rest > 0)
            encodeQueued(rest);
        encode(nullptr);
    }

private:
    Owned<AVFrame> newFrame(int samples) const {
        Owned<AVFrame> frame(av_frame_alloc());
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = encoder_->sample_rate;
        frame->nb_samples = samples;
        av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout);
        if (samples > 0)
            muxer_.attempt([&] { return av_frame_get_buffer(frame.get(), 0); });
        return frame;
    }

    /// The decoder leaves out what an edit trimmed off.
    void decode(const AVPacket* packet) {
        // A recording that starts mid-stream starts with a broken packet.
        lostPackets = (avcodec_send_packet(decoder_.get(), packet) < 0 && encoded_ > 0) || lostPackets;
        for (const Owned<AVFrame> frame(av_frame_alloc()); avcodec_receive_frame(decoder_.get(), frame.get()) >= 0;)
            if (fillGapBefore(frame->best_effort_timestamp))
                resample(*frame);
    }

    /// Fills any gap before `stamp` with silence. Returns false if `stamp` is already past, and the frame must be
    /// dropped.
    bool fillGapBefore(std::int64_t stamp) {
        constexpr int slack = soundUnit.den / 25;
        constexpr std::int64_t longestGap = std::int64_t{3600} * soundUnit.den;
        if (stamp == AV_NOPTS_VALUE)
            return true;
        const std::int64_t queued = encoded_ + av_audio_fifo_size(queue_.get());
        const std::int64_t gap = av_sat_sub64(av_rescale_q(stamp, decoder_->pkt_timebase, soundUnit), queued);
        for (std::int64_t left = (gap > slack || queued == 0) && gap < longestGap ? gap : 0; left > 0; left -= slack) {
            const Owned<AVFrame> silence = newFrame(static_cast<int>(std::min<std::int64_t>(left, slack)));
            av_samples_set_silence(silence->data, 0, silence->nb_samples, encoder_->ch_layout.nb_channels,
                                   encoder_->sample_fmt);
            enqueue(*silence);
        }
        return gap >= -slack;
    }

    void resample(AVFrame& frame) {
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        const Owned<AVFrame> converted = newFrame(0);
        // The resampler configures itself from its first frame, so it must restart when stereo changes to 5.1.
        if (swr_convert_frame(resampler_.get(), converted.get(), &frame) < 0) {
            resampler_.reset(swr_alloc());
            lostPackets = swr_convert_frame(resampler_.get(), converted.get(), &frame) < 0 || lostPackets;
        }
        enqueue(*converted);
    }

    void enqueue(AVFrame& frame) {
        if (frame.nb_samples > 0)
            av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(frame.data), frame.nb_samples);
        while (av_audio_fifo_size(queue_.get()) >= encoder_->frame_size)
            encodeQueued(encoder_->frame_size);
    }

    void encodeQueued(int samples) {
        const Owned<AVFrame> frame = newFrame(samples);
        av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->data), samples);
        frame->pts = std::exchange(encoded_, encoded_ + samples);
        encode(frame.get());
    }

    void encode(const AVFrame* frame) {
        muxer_.attempt([&] { return avcodec_send_frame(encoder_.get(), frame); });
        while (muxer_.attempt([this] { return avcodec_receive_packet(encoder_.get(), packet_.get()); }) >= 0)
            muxer_.send(*packet_, soundUnit, *output);
    }

    Owned<AVCodecContext> decoder_;
    Owned<AVCodecContext> encoder_;
    Muxer& muxer_;
    Owned<AVAudioFifo> queue_;
    Owned<SwrContext> resampler_{swr_alloc()};
    Owned<AVPacket> packet_{av_packet_alloc()};
    std::int64_t encoded_ = 0;
};

} // namespace

std::unique_ptr<SideTrack> convertedSound(const AVStream& input, Muxer& muxer) {
    Owned<AVCodecContext> decoder = ffmpeg::openDecoder(input);
    Owned<AVCodecContext> encoder = openSoundEncoder(muxer, input.codecpar->ch_layout.nb_channels);
    return decoder && encoder ? std::make_unique<ConvertedSound>(std::move(decoder), std::move(encoder), muxer)
                              : nullptr;
}

} // namespace mien
