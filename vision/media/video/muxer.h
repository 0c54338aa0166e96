#pragma once

#include "vision/base/private_file.h"
#include "vision/media/video/ffmpeg.h"
#include "vision/media/video/video_writer.h"

#include <optional>

namespace mien {

/// Puts packets into the container that a file's name asks for. All members throw Error.
class Muxer {
public:
    /// FFmpeg's name for the container that the extension asks for, or null.
    static const char* containerFor(const std::filesystem::path& file);

    Muxer(const Destination& file, const std::vector<std::filesystem::path>& inputs);

    const std::filesystem::path& target() const { return target_; }
    const AVOutputFormat& container() const { return *format_->oformat; }

    /// Writes a trial header, since the containers' own codec lists promise more than they accept.
    bool canHold(const AVCodecParameters& codec) const;
    AVStream& addTrack() { return *avformat_new_stream(format_.get(), nullptr); }

    /// Copies only their times and titles. `origin` is the original's time at which the copy starts.
    void copyChapters(const AVFormatContext& original, double origin);

    /// The file appears at `finish`.
    void startWhole();
    /// The file appears at once, and is kept playable to within a second of the last packet.
    void startGrowing();

    /// Takes over the packet's data. The packet's times are in `unit`.
    void send(AVPacket& packet, AVRational unit, const AVStream& track);
    void finish();

    /// Runs an FFmpeg call and returns its status. Throws Error for any failure but EAGAIN and EOF.
    int attempt(const std::function<int()>& step) const;
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::filesystem::path target_;
    std::optional<PendingFile> file_; ///< none for standard output
    ffmpeg::Owned<AVFormatContext> format_;
    bool isGrowing_ = false;
};

} // namespace mien
