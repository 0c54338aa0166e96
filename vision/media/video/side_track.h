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
    bool lostPackets = false; ///< to damage
};

/// Each is null if it can't take that track into that container.
std::unique_ptr<SideTrack> copiedTrack(const AVStream& input, Muxer& muxer);
std::unique_ptr<SideTrack> convertedSound(const AVStream& input, Muxer& muxer);
std::unique_ptr<SideTrack> convertedSubtitles(const AVStream& input, Muxer& muxer);

} // namespace mien
