#include "vision/privacy/cover_plan.h"

namespace mien {
namespace {

/// The detector's box runs from the forehead to the chin. A box from another time is grown for how far the face may
/// have moved.
cv::Rect2f headAround(const cv::Rect2f& box, double secondsAway) {
    const float growth = 1 + static_cast<float>(secondsAway);
    const float width = std::max(box.width, 0.75F * box.height);
    return boxAround(centreOf(box) - cv::Point2f(0, 0.1F * box.height),
                     cv::Size2f(1.6F * width, 1.65F * box.height) * growth);
}

cv::Rect2f wholeOf(const Frame& frame) {
    return cv::Rect({}, frame.pixels.size());
}

} // namespace

void CoverPlan::add(const FrameResult& result, const Visibility& visibility) {
    std::vector<Mark>& marks = frames_[result.frame.seconds] = {};
    for (const Face& face : result.faces)
        marks.push_back({face.detection.box, face.track, visibility.shows(face)});
    for (const cv::Rect2f& box : result.doubtful)
        marks.push_back({box, std::nullopt, false});
    if (result.error || !result.settings.forHiding)
        marks.push_back({wholeOf(result.frame), std::nullopt, false});
}

void CoverPlan::forgetOutside(double from, double to) {
    std::erase_if(frames_, [=](const auto& frame) { return frame.first < from || frame.first > to; });
}

std::vector<cv::Rect2f> CoverPlan::regionsAt(const Frame& frame) const {
    const auto own = frames_.find(frame.seconds);
    if (own == frames_.end())
        return {headAround(wholeOf(frame), 0)};

    std::vector<Mark> chosen;
    std::vector<cv::Rect2f> regions;
    const auto take = [&](const auto& other) {
        const double away = std::abs(other.first - frame.seconds);
        if (away > bridgeSeconds)
            return false;
        for (Mark mark : other.second) {
            if (mark.track && overrides_.contains(*mark.track))
                mark.isKept = overrides_.at(*mark.track);
            // A kept face accounts only for itself, and for a doubtful box that was most likely itself.
            const auto accountsFor = [&](const Mark& nearer) {
                return (mark.track && nearer.track == mark.track) ||
                       (!(nearer.isKept && mark.track) && intersectionOverUnion(nearer.box, mark.box) > 0.6F);
            };
            if (away > 0 && std::ranges::any_of(chosen, accountsFor))
                continue;
            // A kept person who is out of sight is left alone; whoever is there instead has a mark of their own.
            if (!mark.isKept || away == 0)
                chosen.push_back(mark);
            if (!mark.isKept)
                regions.push_back(headAround(mark.box, away));
        }
        return true;
    };

    // The nearest frames come first.
    take(*own);
    auto before = std::make_reverse_iterator(own);
    for (auto after = std::next(own);;) {
        const bool tookBefore = before != frames_.rend() && take(*before++);
        if (!(after != frames_.end() && take(*after++)) && !tookBefore)
            return regions;
    }
}

} // namespace mien
