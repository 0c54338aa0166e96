#pragma once

#include "vision/hiding/cover.h"
#include "vision/hiding/cover_path.h"
#include "vision/hiding/tuning.h"

#include <map>

namespace mien {

/// One face, or other thing, through a file.
struct CoverTrack {
    enum class Kind {
        Face,
        Drawn,
        Failed, ///< the frames that couldn't be searched
        Head    ///< never shows its face, so it counts only if the style covers heads
    };

    Kind kind = Kind::Face;
    std::vector<CoverPath> paths = {}; ///< in order; there is at least one, and none is empty
    bool isVisible = false;
    bool isConfirmed = false;   ///< the user has confirmed that it stays visible, or that its doubtful cover stays
    std::string name = {};      ///< of the kept person whom it resembles
    double portraitSeconds = 0; ///< a time with a good view of it
    float confidence = 1;       ///< from 0 to 1, that there is something to hide

    std::optional<PathKey> at(double seconds) const;
    /// Returns false, and adds nothing, if the path overlaps one of the track's in time.
    bool insert(const CoverPath& path);

    bool isFound() const { return kind == Kind::Face || kind == Kind::Head; }
    bool awaitsConfirmation() const { return isVisible && !isConfirmed; }
    bool isDoubtful() const { return !isVisible && !isConfirmed && confidence < hiding.doubtfulBelow; }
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
    bool wrapsAround = false;              ///< a 360° picture, whose left and right edges meet

    int nextNumber() const { return tracks.empty() ? 1 : tracks.rbegin()->first + 1; }
    double frameSeconds() const { return frames > 1 ? lastSeconds / static_cast<double>(frames - 1) : 0; }
    /// Whether the track has any effect in the present style.
    bool uses(const CoverTrack& track) const { return track.kind != CoverTrack::Kind::Head || style.coversHeads; }
    int count(bool visible) const;
    int count(bool (CoverTrack::*counts)() const) const;
    std::vector<Cover> coversAt(double seconds) const;
    bool operator==(const CoverPlan&) const = default;
};

} // namespace mien
