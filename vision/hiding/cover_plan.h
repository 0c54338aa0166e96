#pragma once

#include "vision/hiding/cover.h"
#include "vision/hiding/cover_path.h"

#include <map>

namespace mien {

/// One face, or other thing, through a file.
struct CoverTrack {
    enum class Kind {
        Face,
        Drawn,
        Failed ///< the frames that couldn't be searched
    };

    Kind kind = Kind::Face;
    std::vector<CoverPath> paths = {}; ///< in order; there is at least one, and none is empty
    bool isVisible = false;
    bool isConfirmed = false;   ///< the user has confirmed that the track stays visible
    std::string name = {};      ///< of the kept person whom it resembles
    double portraitSeconds = 0; ///< a time with a good view of it

    std::optional<PathKey> at(double seconds) const;
    bool awaitsConfirmation() const { return isVisible && !isConfirmed; }
    double start() const { return paths.front().front().seconds; }
    double end() const { return paths.back().back().seconds; }
    /// Its box at `portraitSeconds`, or else its first.
    PathKey portrait() const { return at(portraitSeconds).value_or(paths.front().front()); }
    bool operator==(const CoverTrack&) const = default;
};

/// What to hide in one file, and when. It holds boxes, times and kept people's names, but no pixels or descriptors.
struct CoverPlan {
    std::string fingerprint = {}; ///< of the file
    cv::Size size = {};           ///< of its first frame
    std::int64_t frames = 0;
    double lastSeconds = 0; ///< the time of its last frame
    CoverStyle style = {};
    std::map<int, CoverTrack> tracks = {}; ///< by their numbers, from 1

    int nextNumber() const { return tracks.empty() ? 1 : tracks.rbegin()->first + 1; }
    double frameSeconds() const { return frames > 1 ? lastSeconds / static_cast<double>(frames - 1) : 0; }
    int count(bool visible) const;
    std::vector<Cover> coversAt(double seconds) const;
    bool operator==(const CoverPlan&) const = default;
};

} // namespace mien
