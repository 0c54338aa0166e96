#include "vision/hiding/redactor.h"

#include "vision/faces/smoothing.h"
#include "vision/hiding/tuning.h"

namespace mien {

cv::Mat Redactor::redact(const FrameResult& result, const Visibility& visibility) {
    const Frame& frame = result.frame;
    const bool follows = visibility.hidesFaces && result.settings.forHiding;
    if (frame.seconds == state_.seconds)
        state_ = beforeLatest_;
    else if (frame.seconds < state_.seconds || frame.seconds > state_.seconds + hiding.longestReach)
        state_ = {};
    beforeLatest_ = follows ? state_ : state_ = {};
    if (!visibility.hidesFaces)
        return frame.pixels;

    std::vector<Cover> covers;
    if (follows) {
        const double elapsed = frame.seconds - std::exchange(state_.seconds, frame.seconds);
        const Trails::Update update = state_.trails.advance(result);
        const std::map<int, Known> before = std::exchange(state_.known, {});
        for (const Trails::Step& step : update.steps) {
            Known known{step.box, std::nullopt};
            if (const auto earlier = before.find(step.trail); earlier != before.end()) {
                // Only the size is steadied here: without the frames to come, a steadied centre would lag.
                const cv::Size2f size = earlier->second.box.size();
                const auto share = static_cast<float>(easing(elapsed, hiding.sizeSeconds));
                known.box = boxAround(centreOf(step.box),
                                      {std::max(step.box.width, std::lerp(size.width, step.box.width, share)),
                                       std::max(step.box.height, std::lerp(size.height, step.box.height, share))});
                known.person = step.isSeen ? std::nullopt : earlier->second.person;
            }
            if (step.face && step.face->identity && visibility.shows(*step.face))
                known.person = step.face->identity->person;
            state_.known[step.trail] = known;
            covers.push_back({.box = known.box, .isSeen = step.isSeen, .isVisible = visibility.shows(known.person)});
        }
    }
    if (!follows || result.error)
        covers = {{.box = cv::Rect({}, frame.pixels.size()), .isFace = false}};
    return covered(frame.pixels, covers, visibility.style);
}

} // namespace mien
