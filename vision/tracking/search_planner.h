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
        int frame = 0;      ///< when last searched, as counted by `changes_`; 0 forces a full search
        double wholeAt = 0; ///< when the whole region was last searched, in seconds
    };

    /// Regions that take turns.
    struct Sweep {
        std::vector<Turn> turns;
        std::size_t next = 0;
        double credit = 0; ///< pixels that may be searched

        /// Adds to `due` the next regions, whose area makes up `share` of the whole sweep.
        void take(double share, std::vector<Turn*>& due);
    };

    std::optional<SearchRegion> changedPartOf(Turn& turn, double seconds, const FaceDetector& detector) const;
    bool isCut(const cv::Mat& pixels);

    std::tuple<const FaceDetector*, cv::Size, int, cv::Rect2f> plannedFor_;
    Sweep usual_;
    Sweep occasional_;
    double lastCut_ = 0;
    double lastSeconds_ = 0;
    double lastSearch_ = 0;
    cv::Mat thumbnail_;
    ChangeMap changes_;
};

} // namespace mien
