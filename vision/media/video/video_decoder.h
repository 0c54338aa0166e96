#pragma once

#include "vision/media/video/deinterlacer.h"
#include "vision/media/video/demuxer.h"
#include "vision/media/video/frame_converter.h"

namespace mien {

/// Decodes the main video track of a file or stream. All members throw Error.
class VideoDecoder {
public:
    /// `threads` of 0 means one per core. `onPacket` is called for each packet read, as a sign that data still arrives.
    VideoDecoder(
        Demuxer& demuxer, int threads, std::function<void()> onPacket = [] {});

    /// Decodes the next frame and returns its time in seconds, or nothing at the end. Times grow, except after a seek.
    std::optional<double> advance();
    cv::Mat pixels();

    /// Goes to a key frame at or before the time.
    void seek(double seconds);

    double seconds() const { return std::max(seconds_, 0.0); }
    /// At the end, throws IncompleteVideo if frames were lost or spoilt.
    void requireWhole() const;
    /// How long the track runs before its first frame that can be decoded, as when a recording starts mid-stream.
    double secondsLostAtStart() const { return lostAtStart_; }

private:
    void decodeMore();
    void feed();
    void drainIfResized();
    void noteFault();

    Demuxer& demuxer_;
    std::function<void()> onPacket_;
    AVStream& track_;
    ffmpeg::Owned<AVCodecContext> codec_;
    ffmpeg::Owned<AVCodecParserContext> keyFrameParser_;
    ffmpeg::Owned<AVPacket> packet_{av_packet_alloc()};
    ffmpeg::Owned<AVFrame> frame_;
    Deinterlacer deinterlacer_;
    FrameConverter converter_;
    double seconds_ = -1;
    bool isDrained_ = false;
    bool hasEnded_ = false;
    bool hasKeyFrame_ = false;
    bool hasSought_ = false;
    std::optional<double> startWithoutKeyFrame_;
    double lostAtStart_ = 0;
    std::optional<double> damagedAt_;
};

} // namespace mien
