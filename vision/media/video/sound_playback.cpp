#include "vision/media/video/sound_playback.h"

#include "vision/base/error.h"
#include "vision/media/video/demuxer.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <pulse/error.h>
#include <pulse/simple.h>

namespace mien {
namespace {

using ffmpeg::Owned;

/// Changes the speed of stereo at 48 kHz and 16 bits, and keeps its pitch.
class Tempo {
public:
    explicit Tempo(double speed) {
        graph_->nb_threads = 1;
        AVFilterContext* last = nullptr;
        const auto append = [&](const char* name, const char* options) {
            AVFilterContext* made = nullptr;
            if (avfilter_graph_create_filter(&made, avfilter_get_by_name(name), name, options, nullptr, graph_.get()) <
                    0 ||
                (last && avfilter_link(last, 0, made, 0) < 0))
                refuse();
            return last = made;
        };
        input_ = append("abuffer", "sample_rate=48000:sample_fmt=s16:channel_layout=stereo");
        // One filter can halve the speed at most. A fraction reads the same in every locale.
        const std::string factor = std::to_string(std::lround(1e6 * std::sqrt(speed))) + "/1000000";
        append("atempo", factor.c_str());
        append("atempo", factor.c_str());
        output_ = append("abuffersink", nullptr);
        if (avfilter_graph_config(graph_.get(), nullptr) < 0)
            refuse();
    }

    void push(AVFrame& frame) {
        if (av_buffersrc_write_frame(input_, &frame) < 0)
            refuse();
    }
    bool pull(AVFrame& frame) {
        av_frame_unref(&frame);
        return av_buffersink_get_frame(output_, &frame) >= 0;
    }

private:
    [[noreturn]] static void refuse() { throw Error("FFmpeg can't change the speed of this sound."); }

    Owned<AVFilterGraph> graph_{avfilter_graph_alloc()};
    AVFilterContext* input_ = nullptr;
    AVFilterContext* output_ = nullptr;
};

/// Stereo, at 16 bits.
class Speakers {
public:
    static constexpr pa_sample_spec format{PA_SAMPLE_S16NE, 48'000, 2};

    explicit Speakers(double speed) {
        if (speed != 1)
            tempo_.emplace(speed);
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

    void write(AVFrame& frame, const std::stop_token& stop) {
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        const Owned<AVFrame> converted(av_frame_alloc());
        converted->format = AV_SAMPLE_FMT_S16;
        converted->sample_rate = format.rate;
        av_channel_layout_default(&converted->ch_layout, format.channels);
        // The resampler configures itself from its first frame, so it must restart when stereo changes to 5.1.
        if (swr_convert_frame(resampler_.get(), converted.get(), &frame) < 0)
            resampler_.reset(swr_alloc());
        else if (converted->nb_samples > 0 && !tempo_)
            send(*converted);
        else if (converted->nb_samples > 0)
            for (tempo_->push(*converted); !stop.stop_requested() && tempo_->pull(*converted);)
                send(*converted);
    }

    void drain() { pa_simple_drain(stream_.get(), &fault_); }

private:
    void send(const AVFrame& frame) {
        require(pa_simple_write(stream_.get(), frame.data[0], frame.nb_samples * pa_frame_size(&format), &fault_) == 0);
    }

    void require(bool works) const {
        if (!works)
            throw Error("No sound can be played through PulseAudio or PipeWire: %1.", {pa_strerror(fault_)});
    }

    int fault_ = 0;
    std::optional<Tempo> tempo_;
    std::unique_ptr<pa_simple, void (*)(pa_simple*)> stream_{nullptr, pa_simple_free};
    Owned<SwrContext> resampler_{swr_alloc()};
};

} // namespace

void playSound(const std::string& file, double fromSeconds, Clock::time_point started, const std::stop_token& stop,
               double speed) {
    // Less than people notice between lips and speech.
    constexpr std::chrono::duration<double> lateness(0.06);
    // The filters that change the speed hold some sound back, which counts as early.
    const auto slack = lateness + std::chrono::duration<double>(speed == 1 ? 0 : 0.12 / speed);
    Demuxer demuxer(file);
    const int index = av_find_best_stream(&demuxer.format(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (index < 0)
        return;
    const AVStream& track = *demuxer.tracks()[index];
    const Owned<AVCodecContext> decoder = ffmpeg::openDecoder(track);
    if (!decoder)
        throw Error("The sound of %1 is in an unsupported format (%2).", {file, ffmpeg::codecNameOf(track)});
    demuxer.seek(fromSeconds);

    Speakers speakers(speed);
    const Owned<AVPacket> packet(av_packet_alloc());
    const Owned<AVFrame> frame(av_frame_alloc());
    while (!stop.stop_requested() && demuxer.read(*packet)) {
        if (packet->stream_index != index || avcodec_send_packet(decoder.get(), packet.get()) < 0)
            continue;
        while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
            const double seconds = static_cast<double>(frame->best_effort_timestamp) * av_q2d(track.time_base);
            const double heard =
                std::chrono::duration<double>(Clock::now() - started).count() + speakers.delaySeconds();
            const std::chrono::duration<double> wait(
                frame->best_effort_timestamp == AV_NOPTS_VALUE ? 0 : (seconds - fromSeconds) / speed - heard);
            if (wait > slack)
                sleepUntil(Clock::now() + std::chrono::duration_cast<Clock::duration>(wait), stop);
            if (wait > -lateness && !stop.stop_requested())
                speakers.write(*frame, stop);
        }
    }
    if (!stop.stop_requested())
        speakers.drain();
}

} // namespace mien
