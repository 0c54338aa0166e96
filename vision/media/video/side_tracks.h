#pragma once

#include "vision/base/error.h"
#include "vision/media/video/demuxer.h"
#include "vision/media/video/muxer.h"

namespace mien {

/// Takes one sound, subtitle or data track of an original into a copy. All members throw Error.
class SideTrack {
public:
    virtual ~SideTrack() = default;

    /// May take the packet's content.
    virtual void add(AVPacket& packet) = 0;
    virtual void finish() {}

    AVStream* output = nullptr;
    bool lostPackets = false; ///< because the original is damaged
};

/// Each returns null if it can't write that track to the muxer's container.
std::unique_ptr<SideTrack> copiedTrack(const AVStream& input, Muxer& muxer);
std::unique_ptr<SideTrack> convertedSound(const AVStream& input, Muxer& muxer);
std::unique_ptr<SideTrack> convertedSubtitles(const AVStream& input, Muxer& muxer);

/// Copies an original's sound and, on request, its subtitle and data tracks, with their languages. A track is converted
/// only if the container can't hold it as it is. All members throw Error.
class SideTracks {
public:
    SideTracks(Demuxer& original, Muxer& muxer, Subtitles subtitles);

    void copyUntil(double seconds);
    /// Returns warnings about what the copy couldn't keep.
    std::vector<Error> finish();

private:
    Demuxer& original_;
    std::map<int, std::unique_ptr<SideTrack>> tracks_;
    std::vector<Error> warnings_;
    double seconds_ = -1;
};

} // namespace mien
