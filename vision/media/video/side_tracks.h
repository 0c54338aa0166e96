#pragma once

#include "vision/base/error.h"
#include "vision/media/video/demuxer.h"
#include "vision/media/video/side_track.h"

namespace mien {

/// Carries an original's sound into a copy, and if asked its subtitles and data, with their languages: as they are
/// where the container holds them, and otherwise converted. All members throw Error.
class SideTracks {
public:
    SideTracks(Demuxer& original, Muxer& muxer, Subtitles subtitles);

    void copyUntil(double seconds);
    /// Returns what the copy couldn't keep.
    std::vector<Error> finish();

private:
    Demuxer& original_;
    std::map<int, std::unique_ptr<SideTrack>> tracks_;
    std::vector<Error> warnings_;
    double seconds_ = -1;
};

} // namespace mien
