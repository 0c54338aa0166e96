#pragma once

#include "vision/media/video/ffmpeg.h"

#include <map>
#include <optional>

namespace mien {

/// Reads a container's packets. Their times start at 0, and continue smoothly where a recorder's clock jumped.
class Demuxer {
public:
    /// Only self-contained formats. FFmpeg would also play a text file, or follow a playlist anywhere.
    static constexpr const char* plainFormats =
        "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,h264,hevc,m4v,mjpeg,mxf,dv,ivf,yuv4mpegpipe";

    /// Opens a file or standard input. Throws Error, naming it.
    explicit Demuxer(const std::string& address);

    /// Takes over a stream that has been opened. Throws Error.
    Demuxer(ffmpeg::Owned<AVFormatContext> format, std::string name, bool isEndless);

    const std::string& name() const { return name_; }
    AVFormatContext& format() const { return *format_; }
    std::span<AVStream*> tracks() const { return {format_->streams, format_->nb_streams}; }
    /// The main video track. Throws Error if there is none.
    AVStream& video() const;
    double duration() const { return std::max(static_cast<double>(format_->duration) / AV_TIME_BASE, 0.0); }
    /// The time on the file's own clock that counts as 0.
    double origin() const { return origin_; }
    double usualFrameSeconds() const;

    /// False at the end.
    bool read(AVPacket& packet);
    /// Goes to a key frame at or before `seconds`.
    void seek(double seconds);

    /// Whether, at the end, less was read than the file promised.
    bool endedEarly() const;
    /// The first time at which the container had lost packets.
    std::optional<double> damagedAt() const { return damagedAt_; }

private:
    /// In the seconds of the file's own clock.
    struct TrackClock {
        double shift = 0;
        double last = 0;
        double packetSeconds = 0;
        int suspectPackets = 0; ///< counts down the packets that closely follow a corrupt packet
    };

    struct KeyFrame {
        std::int64_t byte;
        double shift;
    };

    void probe();
    void start();
    void requireSizes() const;
    void retime(AVPacket& packet);
    bool clockMayJump() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }
    void goToKeyFrame(double seconds);
    bool leftFragmentsUnread() const;
    void noteDamage();
    [[noreturn]] void failToOpen(const std::string& address) const;

    std::string name_;
    std::exception_ptr failure_;
    std::unique_ptr<ffmpeg::Input> pipe_;
    ffmpeg::Owned<AVFormatContext> format_;
    int videoIndex_ = -1;
    double origin_ = 0;
    double latestShift_ = 0;
    std::map<int, TrackClock> clocks_;
    std::map<double, KeyFrame> keyFrames_; ///< those read so far, by time; only if the clock may jump
    double readUpTo_ = 0;
    std::int64_t furthestByte_ = 0;
    int unreadIndexEntries_ = 0;
    bool lastPacketWasCut_ = false;
    std::optional<double> damagedAt_;
};

} // namespace mien
