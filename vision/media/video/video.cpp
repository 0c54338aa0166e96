#include "vision/media/video/video.h"

#include "vision/base/calendar.h"
#include "vision/media/video/projection.h"
#include "vision/media/video/video_decoder.h"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace mien {
namespace {

class VideoFile : public Source {
public:
    VideoFile(const std::string& address, double leastGap)
        : demuxer_(address), decoder_(demuxer_, 0), leastGap_(leastGap) {}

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
            if (*seconds < skipBefore_)
                continue;
            if (leastGap_ > 0)
                skipBefore_ = *seconds + leastGap_ - 1e-3;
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
    double leastGap_;
    double skipBefore_ = 0;
    bool hasFrames_ = false;
};

} // namespace

std::unique_ptr<Source> openVideo(const std::string& address, double leastGap) {
    return std::make_unique<VideoFile>(address, leastGap);
}

std::string filmingTimeOf(const std::string& address) {
    constexpr std::size_t withoutZone = 19;
    const Demuxer demuxer(address);
    const auto entry = [&](const char* key) { return av_dict_get(demuxer.format().metadata, key, nullptr, 0); };
    // An iPhone also gives the time where it was, as a photo does.
    std::int64_t microseconds = 0;
    if (const AVDictionaryEntry* local = entry("com.apple.quicktime.creationdate"))
        if (av_parse_time(&microseconds, std::string(local->value).substr(0, withoutZone).c_str(), 0) < 0)
            microseconds = 0;
    if (const AVDictionaryEntry* universal = entry("creation_time"); universal && microseconds <= 0)
        if (av_parse_time(&microseconds, universal->value, 0) < 0)
            return {};
    return microseconds > 0 ? calendarText(static_cast<double>(microseconds) / 1e6).substr(0, withoutZone) : "";
}

} // namespace mien
