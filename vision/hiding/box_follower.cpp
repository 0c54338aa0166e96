#include "vision/hiding/box_follower.h"

#include "vision/faces/smoothing.h"
#include "vision/hiding/tuning.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// The offset from the middle sample at which a parabola through the three peaks.
float peakOffset(float before, float middle, float after) {
    const float curve = before - 2 * middle + after;
    return curve < -1e-6F ? std::clamp((before - after) / (2 * curve), -0.5F, 0.5F) : 0;
}

bool isFeatureless(const cv::Mat& patch) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(patch, mean, deviation);
    return deviation[0] < 1.5;
}

} // namespace

BoxFollower::BoxFollower(const Glimpse& start, const cv::Rect2f& box, cv::Point2f velocity)
    : box_(box), velocity_(velocity), seconds_(start.seconds()), lastFound_(seconds_), first_(templateIn(start)),
      latest_(first_) {}

cv::Rect BoxFollower::validPartIn(const Glimpse& glimpse) const {
    const cv::Rect2f square = boxAround(centreOf(box_), {side(), side()});
    const cv::Size2f least = square.size() / 4.0F; // or a thin box would have too few rows to match
    const cv::Rect2f part = (box_ | boxAround(centreOf(box_), least)) & glimpse.bounds();
    const float scale = static_cast<float>(hiding.patchSide) / side();
    return cv::Rect(cv::Point((part.tl() - square.tl()) * scale), cv::Point((part.br() - square.tl()) * scale)) &
           cv::Rect(0, 0, hiding.patchSide, hiding.patchSide);
}

BoxFollower::Template BoxFollower::templateIn(const Glimpse& glimpse) const {
    return {glimpse.crop(centreOf(box_), side(), hiding.patchSide), validPartIn(glimpse)};
}

/// Searches within half the box's size of its current position.
BoxFollower::Match BoxFollower::search(const Template& sought, const Glimpse& glimpse) const {
    const cv::Rect part = sought.valid & validPartIn(glimpse);
    if (std::min(part.width, part.height) < hiding.patchSide / 5 || isFeatureless(sought.patch(part)))
        return {};
    const int margin = hiding.patchSide / 2;
    const cv::Mat around = glimpse.crop(centreOf(box_), 2 * side(), 2 * hiding.patchSide);
    cv::Mat_<float> likeness;
    cv::matchTemplate(around(part + cv::Size(2 * margin, 2 * margin)), sought.patch(part), likeness,
                      cv::TM_CCOEFF_NORMED);

    // Along an edge many places fit alike, and then the nearest is the best guess.
    cv::Point best(margin, margin);
    const auto worth = [&](cv::Point at) {
        return likeness(at) - 0.1 * cv::norm(at - cv::Point(margin, margin)) / margin;
    };
    for (int y = 1; y < likeness.rows - 1; ++y)
        for (int x = 1; x < likeness.cols - 1; ++x)
            if (likeness(y, x) > likeness(best) && worth({x, y}) > worth(best))
                best = {x, y};
    const cv::Point2f fraction(peakOffset(likeness(best.y, best.x - 1), likeness(best), likeness(best.y, best.x + 1)),
                               peakOffset(likeness(best.y - 1, best.x), likeness(best), likeness(best.y + 1, best.x)));
    return {likeness(best), (cv::Point2f(best - cv::Point(margin, margin)) + fraction) * (side() / hiding.patchSide)};
}

bool BoxFollower::follow(const Glimpse& next, Glimpse::Move scene) {
    const double elapsed = next.seconds() - std::exchange(seconds_, next.seconds());
    foundBefore_ = lastFound_;
    box_ += scene.shift + velocity_ * elapsed;

    Match match = search(first_, next);
    isFirm_ = match.likeness >= hiding.firmLikeness;
    if (!isFirm_ && scene.isCut)
        return false;
    if (!isFirm_)
        match = search(latest_, next);

    const float shareInPicture = (box_ & next.bounds()).area() / box_.area();
    if (match.likeness >= hiding.leastLikeness) {
        box_ += match.shift;
        if (elapsed != 0)
            velocity_ += match.shift / elapsed * easing(std::abs(elapsed), hiding.velocitySeconds);
        latest_ = templateIn(next);
        lastFound_ = seconds_;
    } else if (shareInPicture > 0.5F) { // a box at the edge keeps its speed, and leaves
        velocity_ *= 1 - easing(std::abs(elapsed), 2 * hiding.velocitySeconds);
        if (!first_.valid.empty() && isFeatureless(first_.patch(first_.valid)))
            lastFound_ = seconds_; // a blank patch can't be matched, so it never counts as lost
    }
    return !(box_ & next.bounds()).empty();
}

} // namespace mien
