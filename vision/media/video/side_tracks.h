#pragma once

#include "vision/base/error.h"
#include "vision/media/video/demuxer.h"
#include "vision/media/video/side_track.h"

namespace mien {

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
