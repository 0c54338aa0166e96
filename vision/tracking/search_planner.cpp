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

void SearchPlanner::Sweep::take(double share, std::vector<SearchRegion>& due) {
    if (share >= 1) {
        credit = 0;
        due.insert(due.end(), regions.begin(), regions.end());
        return;
    }
    for (const SearchRegion& region : regions)
        credit += region.part.area() * share;
    for (std::size_t taken = 0; credit > 0 && taken < regions.size(); ++taken, next = (next + 1) % regions.size()) {
        due.push_back(regions[next]);
        credit -= regions[next].part.area();
    }
}

std::vector<SearchRegion> SearchPlanner::plan(const cv::Mat& pixels, double seconds, const SearchPolicy& policy) {
    const double elapsed = seconds - std::exchange(lastSeconds_, seconds);
    bool startsAfresh = elapsed <= 0;
    if (const std::tuple wanted(policy.detector, pixels.size(), policy.minFace); wanted != plannedFor_) {
        plannedFor_ = wanted;
        usual_ = occasional_ = {};
        for (const SearchRegion& region : policy.detector->plan(pixels.size(), policy.minFace))
            (region.isOccasional ? occasional_ : usual_).regions.push_back(region);
        startsAfresh = true;
    }
    const bool cut = isCut(pixels);
    // In a fast pan every frame looks like a cut.
    if (cut && seconds - lastCut_ >= tuning.calmBeforeCutSeconds)
        startsAfresh = true;
    if (startsAfresh || cut)
        lastCut_ = seconds;

    std::vector<SearchRegion> due;
    usual_.take(startsAfresh || cut || elapsed >= policy.sweepSeconds ? 1 : elapsed / policy.sweepSeconds, due);
    occasional_.take(startsAfresh ? 1 : elapsed / policy.occasionalSweepSeconds, due);
    return due;
}

} // namespace mien
