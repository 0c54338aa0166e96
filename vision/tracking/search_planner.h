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
    /// Regions that take turns.
    struct Sweep {
        std::vector<SearchRegion> regions;
        std::size_t next = 0;
        double credit = 0; ///< pixels that may be searched

        /// Adds the next regions, which make up that share of the whole.
        void take(double share, std::vector<SearchRegion>& due);
    };

    bool isCut(const cv::Mat& pixels);

    std::tuple<const FaceDetector*, cv::Size, int> plannedFor_;
    Sweep usual_;
    Sweep occasional_;
    double lastCut_ = 0;
    double lastSeconds_ = 0;
    cv::Mat thumbnail_;
};

} // namespace mien
