#pragma once

#include "vision/analysis/settings.h"
#include "vision/tracking/change_map.h"

namespace mien {

/// Spreads the search for new faces over frames, and leaves out what hasn't changed. It goes by the frames' own times,
/// so a file is searched the same way on every run.
class SearchPlanner {
public:
    /// The regions to search in this frame: all of them at the start, and after a cut or a jump in time.
    std::vector<SearchRegion> plan(const cv::Mat& pixels, double seconds, const SearchPolicy& policy);

private:
    struct Turn {
        SearchRegion region;
        int frame = 0;      ///< in which it was last searched, by the count of `changes_`
        double wholeAt = 0; ///< when all of it was last searched
    };

    /// Regions that take turns.
    struct Sweep {
        std::vector<Turn> turns;
        std::size_t next = 0;
        double credit = 0; ///< pixels that may be searched

        /// Adds the next regions, which make up that share of the whole.
        void take(double share, std::vector<Turn*>& due);
    };

    std::optional<SearchRegion> changedPartOf(Turn& turn, double seconds, const FaceDetector& detector) const;
    bool isCut(const cv::Mat& pixels);

    std::tuple<const FaceDetector*, cv::Size, int> plannedFor_;
    Sweep usual_;
    Sweep occasional_;
    double lastCut_ = 0;
    double lastSeconds_ = 0;
    cv::Mat thumbnail_;
    ChangeMap changes_;
};

} // namespace mien
