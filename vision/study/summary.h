#pragma once

#include "vision/study/face_table.h"
#include "vision/study/markers.h"

namespace mien {

/// What one person did in a range of a video. Times are in seconds, and a frame counts for as long as it is shown.
struct Summary {
    static constexpr float leastSmile = 0.5F;
    static constexpr float mostFacingDegrees = 20; ///< of turn and of nod

    /// `to` isn't included.
    Summary(const FaceTable& table, const std::set<int>& tracks, double from, double to);

    /// Of the time in which the eyes could be judged.
    std::optional<double> blinksPerMinute() const {
        return eyesJudged > 0 ? std::optional(60 * blinks / eyesJudged) : std::nullopt;
    }

    double inView = 0;
    double eyesJudged = 0;
    int blinks = 0;
    std::optional<double> smiling; ///< nothing without the movements
    double facing = 0;
    std::vector<double> expressions; ///< each class's share of the time in view, and last the share that is unclear
};

/// The place of the field that has shares, which is the expression or the user's classifier.
std::size_t expressionIn(const Fields& fields);
std::optional<std::size_t> movementsIn(const Fields& fields);

/// The times at which blinks ended. They come from the running count, so dropped frames lose no blink.
std::vector<double> blinksIn(std::span<const FaceRow* const> rows);

/// A row for each person in the whole video and in each range, and one for each marker. docs/studying.md describes the
/// columns. `nameOf` gives an empty name for a stranger.
std::string summaryCsv(const FaceTable& table, const std::string& source, const Markers& markers,
                       const std::function<std::string(const std::set<int>&)>& nameOf);

} // namespace mien
