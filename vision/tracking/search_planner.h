#pragma once

#include "vision/analysis/settings.h"

namespace mien {

/// Spreads the search for new faces over frames. It goes by the frames' own times, so a file is searched the same
/// way on every run.
class SearchPlanner {
public:
    /// The regions to search in this frame: all of them at the start, and after a cut or a jump in time.
    std::vector<SearchRegion> plan(const cv::Mat& pixels, double seconds, const SearchPolicy& policy);

private:
    bool isCut(const cv::Mat& pixels);

    std::tuple<const FaceDetector*, cv::Size, int> plannedFor_;
    std::vector<SearchRegion> regions_;
    std::size_t next_ = 0;
    double credit_ = 0; ///< pixels that may be searched
    double lastSeconds_ = 0;
    cv::Mat thumbnail_;
};

} // namespace mien
