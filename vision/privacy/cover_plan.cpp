#include "vision/privacy/cover_plan.h"

#include "vision/faces/geometry.h"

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

} // namespace

void CoverPlan::add(const FrameResult& result, const std::set<std::int64_t>& keptPeople) {
    Marks frame{result.frame.seconds, {}};
    for (const Face& face : result.faces)
        frame.marks.push_back(
            {face.detection.box, face.track, face.identity && keptPeople.contains(face.identity->person)});
    for (const cv::Rect2f& box : result.doubtful)
        frame.marks.push_back({box, std::nullopt, false});
    if (result.error || !result.settings.wary)
        frame.marks.push_back({cv::Rect({}, result.frame.pixels.size()), std::nullopt, false});
    frames_.push_back(std::move(frame));
}

std::vector<cv::Rect2f> CoverPlan::regionsOf(std::size_t frame) const {
    std::vector<Mark> chosen;
    std::vector<cv::Rect2f> regions;
    const auto take = [&](std::size_t other) {
        const double away =
            other < frames_.size() ? std::abs(frames_[other].seconds - frames_[frame].seconds) : INFINITY;
        if (away > bridgeSeconds)
            return false;
        for (const Mark& mark : frames_[other].marks) {
            // A kept face accounts only for itself, and for a doubtful box that was most likely itself.
            const auto accountsFor = [&](const Mark& nearer) {
                return (mark.track && nearer.track == mark.track) ||
                       (!(nearer.kept && mark.track) && intersectionOverUnion(nearer.box, mark.box) > 0.6F);
            };
            if (other != frame && std::ranges::any_of(chosen, accountsFor))
                continue;
            // A kept person who is out of sight is left alone; whoever is there instead has a mark of their own.
            if (!mark.kept || other == frame)
                chosen.push_back(mark);
            if (!mark.kept)
                regions.push_back(headAround(mark.box, away));
        }
        return true;
    };

    take(frame);
    for (std::size_t step = 1;; ++step) {
        const bool before = step <= frame && take(frame - step);
        if (!take(frame + step) && !before)
            return regions;
    }
}

std::vector<cv::Rect2f> CoverPlan::addLive(const FrameResult& result, const std::set<std::int64_t>& keptPeople) {
    // A paused frame comes again when the settings change, and then only its latest analysis counts.
    std::erase_if(frames_, [&](const Marks& old) {
        return old.seconds >= result.frame.seconds || result.frame.seconds - old.seconds > bridgeSeconds;
    });
    add(result, keptPeople);
    return regionsOf(frames_.size() - 1);
}

} // namespace mien
