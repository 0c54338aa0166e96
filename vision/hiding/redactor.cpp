#include "vision/hiding/redactor.h"

#include "vision/faces/quality.h"
#include "vision/faces/smoothing.h"
#include "vision/hiding/tuning.h"

namespace mien {

cv::Mat MarkedFrame::pixelsFor(const Visibility& visibility) const {
    const Frame& frame = result.frame;
    if (!visibility.hidesFaces)
        return frame.pixels;
    std::vector<Cover> covers;
    for (const Mark& mark : marks)
        covers.emplace_back(mark.cover).isVisible = visibility.shows(mark.person);
    if (frame.wrapsAround)
        repeatAcrossSeam(covers, frame.pixels.cols);
    if (!result.settings.forHiding || result.error)
        covers = {{.box = cv::Rect({}, frame.pixels.size()), .isFace = false}};
    return covered(frame.pixels, covers, visibility.style);
}

std::vector<MarkedFrame> Redactor::add(FrameResult result) {
    const double seconds = result.frame.seconds;
    const bool follows = result.settings.forHiding;
    const bool continues = follows && seconds > state_.seconds && seconds <= state_.seconds + hiding.longestReach;
    // After a repeat, or from a camera that gives a picture now and then, the next frame may be long in coming.
    const bool isLast = hasFrames_ && (seconds == state_.seconds || seconds - state_.seconds > hiding.slowFrameSeconds);
    const double holdSeconds = result.settings.isHeld && !isLast ? hiding.holdSeconds : 0;
    hasFrames_ = follows;
    std::vector<MarkedFrame> due = release(continues ? 0 : held_.size());
    if (!continues)
        state_ = follows && seconds == state_.seconds ? beforeLatest_ : State();
    beforeLatest_ = state_;
    if (!follows) {
        due.push_back({std::move(result)});
        return due;
    }

    const double elapsed = seconds - std::exchange(state_.seconds, seconds);
    MarkedFrame& frame = held_.emplace_back(MarkedFrame{std::move(result)});
    const std::map<int, Known> before = std::exchange(state_.known, {});
    for (const Trails::Step& step : updates_.emplace_back(state_.trails.advance(frame.result)).steps) {
        const Known* earlier = before.contains(step.trail) ? &before.at(step.trail) : nullptr;
        const Known& known = state_.known[step.trail] = follow(step, earlier, updates_.back().glimpse, elapsed);
        frame.marks.push_back({step.trail, {.box = known.box, .isSeen = step.isSeen, .head = step.head}, known.person});
        if (!earlier)
            reachBack(step);
        // The doubt may have begun before it was noticed.
        if (earlier && earlier->person && earlier->person != known.person)
            for (MarkedFrame& other : held_)
                for (MarkedFrame::Mark& mark : other.marks)
                    mark.person = mark.trail == step.trail && &other != &frame ? std::nullopt : mark.person;
    }

    const auto isDue = [&](const MarkedFrame& one) { return seconds - one.result.frame.seconds > holdSeconds - 0.005; };
    const std::size_t tooMany = held_.size() - std::min(held_.size(), hiding.mostHeldFrames);
    std::ranges::move(release(std::max<std::size_t>(std::ranges::count_if(held_, isDue), tooMany)),
                      std::back_inserter(due));
    return due;
}

Redactor::Known Redactor::follow(const Trails::Step& step, const Known* before, const Glimpse& glimpse,
                                 double elapsed) {
    Known known = before ? *before : Known{step.box};
    // Only the size is steadied here, since a steadied centre would lag.
    const auto share = static_cast<float>(easing(elapsed, hiding.sizeSeconds));
    known.box =
        boxAround(centreOf(step.box), {std::max(step.box.width, std::lerp(known.box.width, step.box.width, share)),
                                       std::max(step.box.height, std::lerp(known.box.height, step.box.height, share))});
    if (!step.isSeen)
        return known;
    const bool isCertain = step.face && step.face->identity && step.face->identity->isCertain;
    known.person = isCertain ? std::optional(step.face->identity->person) : std::nullopt;
    if (step.face && step.face->isUnverified) // after a cut, nobody shows through
        known.views.clear();
    if (!step.face || step.face->descriptors.empty() || !isFitForNaming(*step.face))
        return known;

    // A name comes from the mean of many frames, so it outlasts the first half of a dissolve into someone else.
    const auto ageOf = [&](const auto& view) { return glimpse.seconds() - view.first.seconds(); };
    std::erase_if(known.views, [&](const auto& view) { return ageOf(view) > hiding.dissolveSeconds; });
    if (known.views.empty() || ageOf(known.views.back()) > hiding.dissolveSeconds / 4)
        known.views.emplace_back(glimpse, step.face->descriptors);
    const auto& [then, face] = known.views.front();
    const bool isNewPicture = glimpse.shareChangedSince(then) > hiding.newPictureShare;
    if (separation(face, step.face->descriptors) > (isNewPicture ? hiding.mostDriftInNewPicture : hiding.mostDrift))
        known.person.reset();
    return known;
}

/// Marks a new trail in the frames that are still held.
void Redactor::reachBack(const Trails::Step& step) {
    std::size_t index = held_.size() - 1;
    for (const cv::Rect2f& box : followedBack(updates_, index, step.box, {}, INFINITY))
        held_[--index].marks.push_back({step.trail, {.box = box, .isSeen = false, .head = step.head}, std::nullopt});
}

std::vector<MarkedFrame> Redactor::release(std::size_t count) {
    std::vector<MarkedFrame> due;
    for (; count > 0; --count) {
        due.push_back(std::move(held_.front()));
        held_.pop_front();
        updates_.pop_front();
    }
    return due;
}

} // namespace mien
