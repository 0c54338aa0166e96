#pragma once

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

} // namespace mien
