#include "vision/tracking/search_planner.h"

#include "vision/tracking/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {

bool SearchPlanner::isCut(const cv::Mat& pixels) {
    cv::Mat thumbnail;
    cv::resize(pixels, thumbnail, {32, 18}, 0, 0, cv::INTER_NEAREST);
    const bool cut = thumbnail.type() != thumbnail_.type() ||
                     cv::norm(thumbnail, thumbnail_, cv::NORM_L1) > tuning.cutLevels * 32 * 18 * 3;
    thumbnail_ = thumbnail;
    return cut;
}

std::vector<SearchRegion> SearchPlanner::plan(const cv::Mat& pixels, double seconds, const SearchPolicy& policy) {
    const double elapsed = seconds - std::exchange(lastSeconds_, seconds);
    bool whole = policy.searchesWholeFrame;
    if (const std::tuple wanted(policy.detector, pixels.size(), policy.minFace); wanted != plannedFor_) {
        plannedFor_ = wanted;
        regions_ = policy.detector->plan(pixels.size(), policy.minFace);
        next_ = 0;
        whole = true;
    }
    if (isCut(pixels) || whole || elapsed <= 0 || elapsed >= tuning.sweepSeconds) {
        credit_ = 0;
        return regions_;
    }

    for (const SearchRegion& region : regions_)
        credit_ += region.part.area() * elapsed / tuning.sweepSeconds;
    std::vector<SearchRegion> due;
    for (; credit_ > 0 && due.size() < regions_.size(); next_ = (next_ + 1) % regions_.size()) {
        due.push_back(regions_[next_]);
        credit_ -= regions_[next_].part.area();
    }
    return due;
}

} // namespace mien
