#include "vision/media/live_source.h"

#include "vision/media/streams/transport.h"
#include "vision/media/video/video_decoder.h"

#include <set>

namespace mien {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<Transport> transportFor(StreamContact& contact) {
    const std::string& scheme = contact.address.scheme;
    const bool isWeb = scheme == "http" || scheme == "https";
    if (!isWeb && !std::set<std::string>{"rtsp", "rtsps", "tcp", "tls", "udp", "rtp"}.contains(scheme))
        throw Error("%1 can't be opened: Mien reads RTSP, RTSPS, HTTP and HTTPS.", {contact.name},
                    Error::Need::AnotherSource);
    contact.address.requireUnambiguous();
    return isWeb ? httpTransport(contact) : socketTransport(contact);
}

/// One connection's pictures.
class StreamReader {
public:
    StreamReader(const std::string& address, const std::stop_token& stop)
        : contact_(address, stop), transport_(transportFor(contact_)), demuxer_(open()) {
        transport_->throwIfFailed();
        // Otherwise every quality of a playlist would be fetched.
        for (AVStream* track : demuxer_.tracks())
            if (track != &demuxer_.video() && demuxer_.format().nb_programs > 1)
                track->discard = AVDISCARD_ALL;
        decoder_.emplace(demuxer_, 1, [this] { contact_.noteData(); });
    }

    /// Empty at the end of a file.
    cv::Mat next() {
        contact_.notePicture();
        const std::optional<double> seconds = decoder_.value().advance();
        const bool hasEnd = transport_->isMadeOfFiles() || demuxer_.duration() > 0;
        // Giving up flushes out a picture that is seconds old, and would pass for the camera being back.
        if (!seconds || contact_.hasGivenUp()) {
            transport_->throwIfFailed();
            if (!hasEnd || transport_->mayGrow() || !origin_ || contact_.shouldGiveUp())
                throw Error("The connection to %1 was lost.", {contact_.name});
            // One spoilt snapshot is no reason to give a camera up.
            if (decoder_.value().seconds() > 0)
                decoder_.value().requireWhole();
            return {};
        }
        // A camera that sends a picture only now and then is silent in between.
        const Clock::duration gap = Clock::now() - std::exchange(lastPicture_, Clock::now());
        if (!transport_->isMadeOfFiles())
            contact_.timeout =
                origin_ ? std::max<Clock::duration>(StreamContact::defaultTimeout, 3 * gap) : longestPictureGap;
        // Files arrive faster than real time, so they are paced here. After a stall or a gap, the pacing restarts.
        const auto time = std::chrono::duration_cast<Clock::duration>(*seconds * 1s);
        if (!origin_ || *origin_ + time < Clock::now() - 100ms || *origin_ + time > Clock::now() + 1s)
            origin_ = Clock::now() - time + (origin_ && *origin_ + time > Clock::now() ? 1s : 0s);
        if (hasEnd)
            sleepUntil(*origin_ + time, contact_.stop);
        return decoder_.value().pixels();
    }

private:
    Demuxer open() {
        ffmpeg::captureMessages();
        AVFormatContext* format = avformat_alloc_context();
        const auto isInterrupted = [](void* contact) {
            return static_cast<StreamContact*>(contact)->shouldGiveUp() ? 1 : 0;
        };
        format->interrupt_callback = {isInterrupted, &contact_};
        ffmpeg::Options options{{"analyzeduration", "500000"}, {"fpsprobesize", "0"}};
        int status = 0;
        try {
            status = transport_->open(&format, options);
        } catch (const Error&) {
            avformat_free_context(format);
            throw;
        }
        if (status >= 0) {
            contact_.noteData();
            return {ffmpeg::Owned<AVFormatContext>(format), contact_.name, !transport_->isMadeOfFiles()};
        }
        transport_->throwIfFailed();
        if (contact_.shouldGiveUp())
            contact_.failAsSilent();
        if (status == AVERROR_HTTP_UNAUTHORIZED && transport_->hasAnotherLogin())
            return open();
        if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN)
            contact_.failAsRefused();
        if (status == AVERROR_INVALIDDATA || status == AVERROR(EINVAL))
            throw Error("%1 answers, but not with a video that Mien can read. Check the address's path.",
                        {contact_.name});
        throw Error("%1 can't be opened: %2.", {contact_.name, ffmpeg::describe(status)});
    }

    StreamContact contact_;
    std::unique_ptr<Transport> transport_;
    Demuxer demuxer_;
    std::optional<VideoDecoder> decoder_;
    std::optional<Clock::time_point> origin_; ///< the moment that corresponds to the stream's time 0
    Clock::time_point lastPicture_;
};

/// Treats a file of one picture as a camera's snapshot, and fetches it again for as long as it keeps changing,
/// or for good if the camera is being watched.
class StreamPictures {
public:
    StreamPictures(std::string address, std::stop_token stop, bool isWatched)
        : address_(std::move(address)), stop_(std::move(stop)), isWatched_(isWatched),
          reader_(std::in_place, address_, stop_) {}

    cv::Mat next() {
        cv::Mat pixels = reader_.value().next();
        if (pixels.empty() && pictures_ == 1 &&
            (isWatched_ || Clock::now() < lastChange_ + StreamContact::defaultTimeout)) {
            sleepUntil(Clock::now() + 500ms, stop_);
            pictures_ = 0;
            pixels = reader_.emplace(address_, stop_).next();
        }
        if (pixels.empty())
            throw SourceEnded();
        if (++pictures_ == 1 && (pixels.size() != first_.size() || cv::norm(pixels, first_, cv::NORM_INF) > 0)) {
            first_ = pixels;
            lastChange_ = Clock::now();
        }
        return pixels;
    }

private:
    std::string address_;
    std::stop_token stop_;
    bool isWatched_;
    std::optional<StreamReader> reader_;
    std::int64_t pictures_ = 0;
    cv::Mat first_;
    Clock::time_point lastChange_;
};

} // namespace

Connection connectToStream(const std::string& address, const std::stop_token& stop, bool isWatched) {
    return [stream = std::make_shared<StreamPictures>(address, stop, isWatched)] { return stream->next(); };
}

} // namespace mien
