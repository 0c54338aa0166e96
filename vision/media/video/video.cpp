#include "vision/media/video/video.h"

#include "vision/media/video/projection.h"
#include "vision/media/video/video_decoder.h"

namespace mien {
namespace {

class VideoFile : public Source {
public:
    explicit VideoFile(const std::string& address) : demuxer_(address), decoder_(demuxer_, 0) {}

    SourceInfo info() const override {
        const auto isSound = [](const AVStream* track) { return track->codecpar->codec_type == AVMEDIA_TYPE_AUDIO; };
        return {SourceKind::Video,
                demuxer_.name(),
                demuxer_.duration(),
                {},
                std::ranges::any_of(demuxer_.tracks(), isSound)};
    }

    std::optional<Frame> read(const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            const std::optional<double> seconds = decoder_.advance();
            if (!seconds) {
                if (!hasFrames_)
                    throw Error("%1 has no video that Mien can decode.", {demuxer_.name()});
                decoder_.requireWhole();
                break;
            }
            hasFrames_ = true;
            if (*seconds >= skipBefore_)
                return Frame{
                    .pixels = decoder_.pixels(), .seconds = *seconds, .wrapsAround = wrapsAround(demuxer_.video())};
        }
        return std::nullopt;
    }

    void seek(double seconds) override {
        decoder_.seek(seconds);
        skipBefore_ = seconds - 1e-3;
    }

    std::vector<Error> warnings() const override {
        std::vector<Error> warnings;
        const auto videos = std::ranges::count_if(demuxer_.tracks(), [](const AVStream* track) {
            return track->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                   (track->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
        });
        if (videos > 1)
            warnings.push_back(Error("%1 has %2 video tracks, and only the main one was read.",
                                     {demuxer_.name(), std::to_string(videos)}));
        if (decoder_.secondsLostAtStart() > 0)
            warnings.push_back(Error("%1 starts between key frames, so its first %2 s can't be shown.",
                                     {demuxer_.name(), cv::format("%.2g", decoder_.secondsLostAtStart())}));
        return warnings;
    }

private:
    Demuxer demuxer_;
    VideoDecoder decoder_;
    double skipBefore_ = 0;
    bool hasFrames_ = false;
};

} // namespace

std::unique_ptr<Source> openVideo(const std::string& address) {
    return std::make_unique<VideoFile>(address);
}

} // namespace mien
