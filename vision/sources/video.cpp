#include "vision/sources/video.h"

#include "vision/diagnostics.h"
#include "vision/limits.h"
#include "vision/sources/ffmpeg.h"
#include "vision/sources/photo.h"
#include "vision/sources/urls.h"

namespace mien {
namespace {

using namespace std::chrono_literals;
using ffmpeg::Owned;

/// The EXIF orientation that does what the track's display matrix does.
int orientationOf(const AVStream& track) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData* entry = av_packet_side_data_get(
        track.codecpar->coded_side_data, track.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* bytes = entry ? entry->data : nullptr;
#else
    const std::uint8_t* bytes = av_stream_get_side_data(&track, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    if (!bytes)
        return 1;
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const auto* m = reinterpret_cast<const std::int32_t*>(bytes);
    const bool transposed = std::abs(std::int64_t{m[1]}) > std::abs(std::int64_t{m[0]});
    const bool flipsX = m[transposed ? 3 : 0] < 0;
    const bool flipsY = m[transposed ? 1 : 4] < 0;
    return (transposed ? 5 : 1) + (flipsY ? (flipsX ? 2 : 3) : (flipsX ? 1 : 0));
}

/// Converts decoded frames to BGR with square pixels.
class Converter {
public:
    cv::Mat convert(const AVFrame& frame, AVRational pixelAspect) {
        const double aspect =
            pixelAspect.num > 0 && pixelAspect.den > 0 ? std::clamp(av_q2d(pixelAspect), 0.25, 4.0) : 1;
        const int width = std::max(1, cvRound(frame.width * aspect));
        // A cached context is no use for the JPEG formats, which swscale renames and then never recognises.
        const std::array<int, 6> key{frame.width,  frame.height,     width,
                                     frame.format, frame.colorspace, frame.color_range};
        if (std::exchange(key_, key) != key)
            configure(frame, width);
        if (!scaler_)
            return {};

        // Its vector code writes whole groups of pixels.
        cv::Mat pixels(frame.height, (width + 31) / 16 * 16, CV_8UC3);
        const std::array<std::uint8_t*, 4> planes{pixels.data};
        const std::array<int, 4> strides{static_cast<int>(pixels.step)};
        sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(), strides.data());
        return pixels.colRange(0, width);
    }

private:
    void configure(const AVFrame& frame, int width) {
        scaler_.reset(sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), width,
                                     frame.height, AV_PIX_FMT_BGR24, SWS_BILINEAR, nullptr, nullptr, nullptr));
        const int* coefficients = sws_getCoefficients(frame.colorspace);
        if (scaler_)
            sws_setColorspaceDetails(scaler_.get(), coefficients, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0,
                                     coefficients, 1, 0, 1 << 16, 1 << 16);
    }

    std::array<int, 6> key_{};
    Owned<SwsContext> scaler_;
};

/// Decodes the main video track of a file or stream.
class Decoder {
public:
    Decoder(Owned<AVFormatContext> format, const std::string& name, bool isStream) : format_(std::move(format)) {
        const AVCodec* codec = nullptr;
        const int index = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
        if (index < 0)
            throw Error("%1 has no video that Mien can decode.", {name});
        track_ = format_->streams[index];
        codec_.reset(avcodec_alloc_context3(codec));
        avcodec_parameters_to_context(codec_.get(), track_->codecpar);
        codec_->pkt_timebase = track_->time_base;
        codec_->max_pixels = limits::videoPixels;
        // Threads that take a frame each add delay, and hide damage differently from run to run.
        codec_->thread_type = FF_THREAD_SLICE;
        codec_->thread_count = isStream ? 1 : 0;
        if (avcodec_open2(codec_.get(), codec, nullptr) < 0)
            throw Error("%1 has no video that Mien can decode.", {name});
        logEvent("source",
                 cv::format("%s in %s, %dx%d", codec->name, format_->iformat->name, codec_->width, codec_->height));
        origin_ = format_->start_time == AV_NOPTS_VALUE ? 0 : static_cast<double>(format_->start_time) / AV_TIME_BASE;
    }

    /// Decodes the next frame and returns its time, or nothing at the end.
    std::optional<double> advance() {
        while (true) {
            const int status = avcodec_receive_frame(codec_.get(), frame_.get());
            if (status >= 0)
                return timeOfFrame();
            if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && drained_))
                return std::nullopt;
            if (status == AVERROR(EAGAIN))
                feed();
        }
    }

    cv::Mat pixels() {
        const cv::Mat stored =
            converter_.convert(*frame_, av_guess_sample_aspect_ratio(format_.get(), track_, frame_.get()));
        return stored.empty() ? stored : upright(stored, orientationOf(*track_));
    }

    double duration() const { return std::max(static_cast<double>(format_->duration) / AV_TIME_BASE, 0.0); }
    double seconds() const { return std::max(seconds_, 0.0); }

    /// Whether, at the end, less was read than the file promised.
    bool endedEarly() const {
        const bool promised = format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
        return lastPacketWasCut_ || (promised && readUpTo_ < duration() - std::min(0.5, duration() / 4));
    }

    /// Goes to a key frame at or before the time.
    void seek(double seconds) {
        const auto stamp = static_cast<std::int64_t>((origin_ + seconds) / av_q2d(track_->time_base));
        if (av_seek_frame(format_.get(), track_->index, stamp, AVSEEK_FLAG_BACKWARD) < 0)
            av_seek_frame(format_.get(), -1, 0, AVSEEK_FLAG_BYTE);
        avcodec_flush_buffers(codec_.get());
        drained_ = false;
        seconds_ = -1;
    }

private:
    void feed() {
        const int status = av_read_frame(format_.get(), packet_.get());
        if (status < 0) {
            lastPacketWasCut_ = lastPacketWasCut_ || status != AVERROR_EOF;
            drained_ = true;
            avcodec_send_packet(codec_.get(), nullptr);
            return;
        }
        lastPacketWasCut_ = (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (const std::int64_t stamp = std::max(packet_->pts, packet_->dts); stamp != AV_NOPTS_VALUE) {
            const double unit = av_q2d(format_->streams[packet_->stream_index]->time_base);
            // Some containers, such as WMV's, don't say how long a frame lasts.
            const bool isUnstated = packet_->duration == 0 && packet_->stream_index == track_->index;
            const double lasts = isUnstated ? usualFrameSeconds() : static_cast<double>(packet_->duration) * unit;
            readUpTo_ = std::max(readUpTo_, static_cast<double>(stamp) * unit + lasts - std::min(origin_, 0.0));
        }
        // A packet that can't be decoded is skipped.
        if (packet_->stream_index == track_->index)
            avcodec_send_packet(codec_.get(), packet_.get());
        av_packet_unref(packet_.get());
    }

    /// Times only ever grow: a frame without one, or out of order, follows the last at the usual rate.
    double timeOfFrame() {
        const std::int64_t stamp = frame_->best_effort_timestamp;
        const double stated = std::max(static_cast<double>(stamp) * av_q2d(track_->time_base) - origin_, 0.0);
        return seconds_ = stated > seconds_ ? stated : seconds_ + usualFrameSeconds();
    }

    double usualFrameSeconds() const {
        const AVRational rate = av_guess_frame_rate(format_.get(), track_, nullptr);
        return rate.num > 0 ? 1 / av_q2d(rate) : 0.04;
    }

    Owned<AVFormatContext> format_;
    AVStream* track_ = nullptr;
    Owned<AVCodecContext> codec_;
    Owned<AVPacket> packet_{av_packet_alloc()};
    Owned<AVFrame> frame_{av_frame_alloc()};
    Converter converter_;
    double origin_ = 0;
    double seconds_ = -1;
    double readUpTo_ = 0;
    bool drained_ = false;
    bool lastPacketWasCut_ = false;
};

class VideoFile : public Source {
public:
    explicit VideoFile(const std::string& file)
        : file_(file), decoder_(ffmpeg::openInput(file, file, false), file, false) {}

    SourceInfo info() const override { return {SourceKind::Video, file_, decoder_.duration()}; }

    std::optional<Frame> read(const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            const std::optional<double> seconds = decoder_.advance();
            if (!seconds && !hasFrames_)
                throw Error("%1 has no video that Mien can decode.", {file_});
            if (!seconds && decoder_.endedEarly())
                throw CutShort("%1 is cut short or damaged: it ends after %2 s.",
                               {file_, std::to_string(cvCeil(decoder_.seconds()))});
            if (!seconds)
                break;
            hasFrames_ = true;
            if (*seconds >= skipBefore_)
                return Frame{decoder_.pixels(), *seconds};
        }
        return std::nullopt;
    }

    void seek(double seconds) override {
        decoder_.seek(seconds);
        skipBefore_ = seconds - 1e-3;
    }

private:
    std::string file_;
    Decoder decoder_;
    double skipBefore_ = 0;
    bool hasFrames_ = false;
};

class StreamReader {
public:
    StreamReader(const std::string& url, std::stop_token stop)
        : name_(withoutPassword(url)), stop_(std::move(stop)),
          decoder_(ffmpeg::openInput(url, name_, true, {shouldGiveUp, this}), name_, true) {}

    cv::Mat next() {
        deadline_ = Clock::now() + patience;
        const std::optional<double> seconds = decoder_.advance();
        if (!seconds)
            throw Error("The connection to %1 was lost.", {name_});
        // A server that sends a finished file has no clock of its own.
        if (decoder_.duration() > 0)
            std::this_thread::sleep_for(
                std::min<std::chrono::duration<double>>(opened_ + *seconds * 1s - Clock::now(), 400ms));
        return decoder_.pixels();
    }

private:
    static constexpr auto patience = 5s;

    static int shouldGiveUp(void* self) {
        const auto* stream = static_cast<const StreamReader*>(self);
        return stream->stop_.stop_requested() || Clock::now() > stream->deadline_ ? 1 : 0;
    }

    std::string name_;
    std::stop_token stop_;
    Clock::time_point deadline_ = Clock::now() + patience;
    Decoder decoder_;
    Clock::time_point opened_ = Clock::now();
};

} // namespace

std::unique_ptr<Source> openVideo(const std::string& file) {
    requireReadableFile(file);
    return std::make_unique<VideoFile>(file);
}

Connection connectToStream(const std::string& url, const std::stop_token& stop) {
    return [stream = std::make_shared<StreamReader>(url, stop)] { return stream->next(); };
}

} // namespace mien
