#include "vision/media/video/sound_playback.h"

#include "vision/base/error.h"
#include "vision/media/video/demuxer.h"

#include <pulse/error.h>
#include <pulse/simple.h>

namespace mien {
namespace {

using ffmpeg::Owned;

/// Stereo, at 16 bits.
class Speakers {
public:
    static constexpr pa_sample_spec format{PA_SAMPLE_S16NE, 48'000, 2};

    Speakers() {
        constexpr pa_usec_t buffered = 80'000;
        constexpr auto usual = static_cast<std::uint32_t>(-1);
        const pa_buffer_attr buffer{usual, static_cast<std::uint32_t>(pa_usec_to_bytes(buffered, &format)), usual,
                                    usual, usual};
        stream_.reset(
            pa_simple_new(nullptr, "Mien", PA_STREAM_PLAYBACK, nullptr, "Video", &format, nullptr, &buffer, &fault_));
        require(stream_ != nullptr);
    }

    /// How long from now until the next sample that is written is heard.
    double delaySeconds() { return static_cast<double>(pa_simple_get_latency(stream_.get(), &fault_)) / 1e6; }

    void write(AVFrame& frame) {
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        const Owned<AVFrame> converted(av_frame_alloc());
        converted->format = AV_SAMPLE_FMT_S16;
        converted->sample_rate = format.rate;
        av_channel_layout_default(&converted->ch_layout, format.channels);
        // The resampler configures itself from its first frame, so it must restart when stereo changes to 5.1.
        if (swr_convert_frame(resampler_.get(), converted.get(), &frame) < 0)
            resampler_.reset(swr_alloc());
        else if (converted->nb_samples > 0)
            require(pa_simple_write(stream_.get(), converted->data[0], converted->nb_samples * pa_frame_size(&format),
                                    &fault_) == 0);
    }

    void drain() { pa_simple_drain(stream_.get(), &fault_); }

private:
    void require(bool works) const {
        if (!works)
            throw Error("No sound can be played through PulseAudio or PipeWire: %1.", {pa_strerror(fault_)});
    }

    int fault_ = 0;
    std::unique_ptr<pa_simple, void (*)(pa_simple*)> stream_{nullptr, pa_simple_free};
    Owned<SwrContext> resampler_{swr_alloc()};
};

} // namespace

void playSound(const std::string& file, double fromSeconds, Clock::time_point started, const std::stop_token& stop) {
    // Less than people notice between lips and speech.
    constexpr std::chrono::duration<double> slack(0.06);
    Demuxer demuxer(file);
    const int index = av_find_best_stream(&demuxer.format(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (index < 0)
        return;
    const AVStream& track = *demuxer.tracks()[index];
    const Owned<AVCodecContext> decoder = ffmpeg::openDecoder(track);
    if (!decoder)
        throw Error("The sound of %1 is in an unsupported format (%2).", {file, ffmpeg::codecNameOf(track)});
    demuxer.seek(fromSeconds);

    Speakers speakers;
    const Owned<AVPacket> packet(av_packet_alloc());
    const Owned<AVFrame> frame(av_frame_alloc());
    while (!stop.stop_requested() && demuxer.read(*packet)) {
        if (packet->stream_index != index || avcodec_send_packet(decoder.get(), packet.get()) < 0)
            continue;
        while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
            const double seconds = static_cast<double>(frame->best_effort_timestamp) * av_q2d(track.time_base);
            const double heard =
                fromSeconds + std::chrono::duration<double>(Clock::now() - started).count() + speakers.delaySeconds();
            const std::chrono::duration<double> wait(frame->best_effort_timestamp == AV_NOPTS_VALUE ? 0
                                                                                                    : seconds - heard);
            if (wait > slack)
                sleepUntil(Clock::now() + std::chrono::duration_cast<Clock::duration>(wait), stop);
            if (wait > -slack && !stop.stop_requested())
                speakers.write(*frame);
        }
    }
    if (!stop.stop_requested())
        speakers.drain();
}

} // namespace mien
