#pragma once

#include "vision/faces/detector.h"

namespace mien {

/// Spreads the search for new faces over frames. It goes by the frames' own times, so a file is searched the same
/// way on every run.
class SearchPlanner {
public:
    /// The whole picture is searched in this time.
    static constexpr double sweepSeconds = 0.12;

    /// The tiles to search in this frame: all of them if `whole`, at the start, and after a cut or a jump in time.
    std::vector<SearchTile> plan(const cv::Mat& pixels, double seconds, int minFace, bool whole);

private:
    bool isCut(const cv::Mat& pixels);

    cv::Size size_;
    int minFace_ = 0;
    std::vector<SearchTile> tiles_;
    std::size_t next_ = 0;
    double credit_ = 0; ///< pixels that may be searched
    double lastSeconds_ = 0;
    cv::Mat thumbnail_;
};

} // namespace mien
