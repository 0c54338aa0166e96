#include "vision/tracking/search_planner.h"

#include "vision/tracking/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// In the picture's pixels.
cv::Rect2f areaOf(const SearchRegion& region) {
    return {cv::Point2f(region.part.tl()) / region.scale, cv::Point2f(region.part.br()) / region.scale};
}

} // namespace

bool SearchPlanner::isCut(const cv::Mat& pixels) {
    cv::Mat thumbnail;
    cv::resize(pixels, thumbnail, {32, 18}, 0, 0, cv::INTER_NEAREST);
    const bool cut = thumbnail.type() != thumbnail_.type() ||
                     cv::norm(thumbnail, thumbnail_, cv::NORM_L1) > tuning.cutLevels * 32 * 18 * 3;
    thumbnail_ = thumbnail;
    return cut;
}

void SearchPlanner::Sweep::take(double share, std::vector<Turn*>& due) {
    for (Turn& turn : turns) {
        credit = share >= 1 ? 0 : credit + turn.region.part.area() * share;
        if (share >= 1)
            due.push_back(&turn);
    }
    for (std::size_t taken = 0; credit > 0 && taken < turns.size(); ++taken, next = (next + 1) % turns.size()) {
        due.push_back(&turns[next]);
        credit -= turns[next].region.part.area();
    }
}

std::optional<SearchRegion> SearchPlanner::changedPartOf(Turn& turn, double seconds,
                                                         const FaceDetector& detector) const {
    const SearchRegion& region = turn.region;
    if (turn.frame == 0 || region.view != View() || seconds - turn.wholeAt >= tuning.stillSweepSeconds) {
        turn.frame = changes_.frame();
        turn.wholeAt = seconds;
        return region;
    }
    const cv::Rect2f changed =
        changes_.changedIn(areaOf(region), turn.frame, FaceDetector::smallestMinFace / region.scale);
    if (changed.empty())
        return std::nullopt;
    turn.frame = changes_.frame();
    return detector.narrowed(region, changed);
}

std::vector<SearchRegion> SearchPlanner::plan(const cv::Mat& pixels, double seconds, const SearchPolicy& policy) {
    const double elapsed = seconds - lastSearch_;
    bool startsAfresh = seconds <= std::exchange(lastSeconds_, seconds);
    const cv::Rect2f bounds = policy.searched.bounds(pixels.size());
    if (const std::tuple wanted(policy.detector, pixels.size(), policy.minFace, bounds); wanted != plannedFor_) {
        plannedFor_ = wanted;
        usual_ = occasional_ = {};
        for (SearchRegion region : policy.detector->plan(pixels.size(), policy.minFace)) {
            if (!policy.searched.zones.empty() && region.view == View()) {
                if ((areaOf(region) & bounds).empty())
                    continue;
                region = policy.detector->narrowed(region, areaOf(region) & bounds);
            }
            (region.isOccasional ? occasional_ : usual_).turns.push_back({region});
        }
        startsAfresh = true;
    }
    const bool cut = isCut(pixels);
    // In a fast pan every frame looks like a cut.
    if (cut && seconds - lastCut_ >= tuning.calmBeforeCutSeconds)
        startsAfresh = true;
    if (startsAfresh || cut)
        lastCut_ = seconds;

    // The allowance keeps rounding from deciding between one frame and the next.
    const bool isWhole = startsAfresh || cut || elapsed >= policy.sweepSeconds - (policy.sweepsAtOnce ? 0.005 : 0);
    if (policy.sweepsAtOnce && !isWhole)
        return {};
    lastSearch_ = seconds;
    std::vector<Turn*> due;
    usual_.take(isWhole ? 1 : elapsed / policy.sweepSeconds, due);
    occasional_.take(startsAfresh ? 1 : elapsed / policy.occasionalSweepSeconds, due);

    if (policy.skipsUnchanged)
        changes_.add(pixels, std::max(policy.minFace / tuning.changeCellsInFace, 4));
    std::vector<SearchRegion> regions;
    for (Turn* turn : due) {
        if (startsAfresh || !policy.skipsUnchanged)
            turn->frame = 0;
        if (const std::optional<SearchRegion> region = changedPartOf(*turn, seconds, *policy.detector))
            regions.push_back(*region);
    }
    return regions;
}

} // namespace mien
