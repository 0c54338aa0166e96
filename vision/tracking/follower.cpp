#include "vision/tracking/follower.h"

#include "vision/faces/pose.h"
#include "vision/faces/smoothing.h"
#include "vision/tracking/appearance.h"
#include "vision/tracking/tuning.h"

#include <tbb/parallel_for.h>

namespace mien {
namespace {

/// In a crowd, routine work comes less often, so that the frame rate holds.
double paceFor(std::size_t faces) {
    return std::clamp(static_cast<double>(faces) / tuning.crowdFaces, 1.0, tuning.slowestPace);
}

template <typename Points>
Points movedBy(Points points, cv::Point2f move) {
    for (cv::Point2f& point : points)
        point += move;
    return points;
}

} // namespace

bool Follower::Schedule::takeIfDue(double now, double interval) {
    // The allowance keeps rounding from deciding between one frame and the next.
    if (immediateRuns == 0 && now >= last && now - last < interval - 0.005)
        return false;
    immediateRuns = std::max(immediateRuns - 1, 0);
    last = now;
    return true;
}

/// Finds the faces that have only shifted a little since they were last measured, and so can skip the networks.
void Follower::findShiftedFaces(const Picture& picture, double seconds, const SearchPolicy& policy) {
    const double pace = paceFor(tracker_.tracklets().size());
    for (const Tracker::Tracklet& tracklet : tracker_.tracklets()) {
        State& state = states_[tracklet.id];
        state.shift.reset();
        // Staggered by id, so that faces that arrived together aren't all measured in the same frames.
        const double longest = tuning.shiftOnlySeconds * (pace + (pace - 1) * 0.15 * (tracklet.id % 5));
        if (!policy.skipsUnchanged || !state.landmarks || state.frame != frame_ - 1 ||
            state.measuredAppearance.empty() || seconds - state.measuredAt > longest ||
            tracklet.detection.score < policy.detector->scores().face)
            continue;
        Square square = chipSquare(*state.landmarks);
        const cv::Point2f from = square.centre;
        for (int step = 0; step < 2; ++step)
            square.centre += moveTowards(state.measuredAppearance, picture, square);
        if (cv::norm(square.centre - from) < square.side / 8 &&
            changeBetween(state.measuredAppearance, appearanceOf(picture, square)) <
                tuning.shiftOnlyChange * pace * pace)
            state.shift = square.centre - from;
    }
}

/// The known faces, confirmed where they are expected, and the newly found ones: one detection for each.
std::vector<Detection> Follower::detect(const Picture& picture, double seconds, const std::vector<Detection>& found,
                                        const SearchPolicy& policy) const {
    const FaceDetector& detector = *policy.detector;
    std::vector<FaceDetector::Expected> expected;
    std::vector<Detection> views;
    for (const Tracker::Tracklet& tracklet : tracker_.tracklets()) {
        const Detection& last = tracklet.detection;
        if (const std::optional<cv::Point2f>& move = states_.at(tracklet.id).shift)
            views.push_back({last.box + *move, last.score, movedBy(last.points, *move), last.view});
        else
            expected.push_back({tracklet.expectedBox(seconds), tracklet.inView, last.view});
    }
    expected.insert(expected.end(), doubts_.begin(), doubts_.end());
    // The search for hiding covers most of the frame, so most faces need no second look.
    std::erase_if(expected, [&](const FaceDetector::Expected& known) {
        return policy.sensitivity == Sensitivity::High && std::ranges::any_of(found, [&](const Detection& face) {
                   return face.view == known.view && face.score >= detector.scores().face &&
                          intersectionOverUnion(face.box, known.box) > 0.5F;
               });
    });
    std::ranges::copy(detector.confirm(picture, expected), std::back_inserter(views));
    views.insert(views.end(), found.begin(), found.end());

    std::vector<Detection> faces;
    for (const Detection& view : views) {
        const auto same = std::ranges::find_if(faces, [&](const Detection& face) {
            return intersectionOverSmaller(face.box, view.box) > tuning.sameFaceOverlap ||
                   (view.score == 0 && face.score > 0 && isHeadOf(view.head, face.box));
        });
        if (same == faces.end()) {
            faces.push_back(view);
            continue;
        }
        // Only the search has seen the head.
        const bool showsFace = same->showsFace || view.showsFace;
        const Detection judged = view.confidence > same->confidence ? view : *same;
        if (detector.scores().prefers(view, *same))
            *same = view;
        std::tie(same->head, same->confidence) = std::tie(judged.head, judged.confidence);
        same->showsFace = showsFace;
    }
    requireFewEnough(faces, policy.sensitivity);
    return faces;
}

Follower::Result Follower::follow(const Picture& picture, double seconds, const std::vector<Detection>& found,
                                  const SearchPolicy& policy) {
    ++frame_;
    if (std::exchange(classifying_, policy.classifying) != policy.classifying)
        for (auto& [id, state] : states_)
            state.schedules.erase(Analysis::Expression);
    tracker_.advanceTo(seconds);
    findShiftedFaces(picture, seconds, policy);
    const std::vector<Detection> detections = detect(picture, seconds, found, policy);
    tracker_.update(detections, policy.detector->scores());

    Result result;
    std::map<int, State> states;
    std::vector<const Tracker::Tracklet*> shown;
    for (const Tracker::Tracklet& tracklet : tracker_.tracklets()) {
        states[tracklet.id] = std::move(states_[tracklet.id]);
        if (tracklet.inView && tracklet.confirmed)
            shown.push_back(&tracklet);
    }
    states_ = std::move(states);
    doubts_.clear();
    for (const Detection& detection : detections) {
        if (std::ranges::any_of(shown, [&](const auto* one) { return one->detection.box == detection.box; }))
            continue;
        result.doubtful.push_back(detection);
        if (const ScoreScale scores = policy.detector->scores();
            detection.view != View() && detection.score >= scores.steady && detection.score < scores.face)
            doubts_.push_back({detection.box, true, detection.view});
    }

    const double crowdPace = paceFor(shown.size());
    result.sightings.resize(shown.size());
    tbb::parallel_for(std::size_t{0}, shown.size(), [&](std::size_t i) {
        Sighting& sighting = result.sightings[i];
        State& state = states_.at(shown[i]->id);
        sighting.tracklet = shown[i]->id;
        sighting.face.detection = shown[i]->detection;
        if (!policy.analyses.empty()) {
            locate(picture, seconds, state, sighting);
            schedule(state, sighting, policy, crowdPace);
        }
        sighting.face.detection.box = shown[i]->shownBox;
    });
    return result;
}

void Follower::locate(const Picture& picture, double seconds, State& state, Sighting& sighting) const {
    Face& face = sighting.face;
    const cv::Point2f centre = centreOf(face.detection.box);
    if (state.frame != frame_ - 1)
        state.landmarks.reset();

    if (state.landmarks && state.shift) {
        face.landmarks = movedBy(*state.landmarks, *state.shift);
        face.pose = estimatePose(*face.landmarks);
    } else {
        // The box jitters more than the points do, so it moves the guess only when the face has really moved.
        std::optional<Landmarks> guess = state.landmarks;
        if (const cv::Point2f move = centre - state.centre;
            guess && cv::norm(move) > tuning.leastMove * face.detection.box.height)
            guess = movedBy(*guess, move);
        analyzer_.locate(picture, face, guess ? &*guess : nullptr);

        const cv::Mat appearance = appearanceOf(picture, chipSquare(face.landmarks.value()));
        sighting.mayBeSomeoneElse =
            !state.landmarks || changeBetween(state.appearance, appearance) > tuning.abruptChange;
        if (state.landmarks && !sighting.mayBeSomeoneElse) {
            face.landmarks = smoothed(*state.landmarks, face.landmarks.value(), seconds - state.seconds);
            face.pose = estimatePose(*face.landmarks);
        }
        state.appearance = appearance;
        state.measuredAt = seconds;
        // Landmarks that start from a detector's box are too rough to serve as the reference.
        state.measuredAppearance =
            sighting.mayBeSomeoneElse ? cv::Mat() : appearanceOf(picture, chipSquare(*face.landmarks));
    }
    state.frame = frame_;
    state.seconds = seconds;
    state.centre = centre;
    state.landmarks = face.landmarks;
}

void Follower::schedule(State& state, Sighting& sighting, const SearchPolicy& policy, double crowdPace) {
    // Staggered by id, so that the work for faces that arrived together doesn't fall on the same frames.
    const double drift = 1 + 0.07 * (sighting.tracklet % 5);
    for (const FaceAnalysis* analysis : faceAnalyses) {
        Schedule& schedule = state.schedules[analysis->id];
        if (!policy.analyses.runs(analysis->id)) {
            schedule = {};
            continue;
        }
        // In a crowd, repeats could put live frames so far apart that every face counted as new again.
        if (sighting.mayBeSomeoneElse) {
            schedule.immediateRuns = crowdPace > tuning.slowestPace / 2 ? 1 : analysis->firstRuns;
            schedule.facingRuns = 0;
        }
        const bool changed = analysis->intervalAfterChange > 0 &&
                             changeBetween(schedule.appearance, state.appearance) > tuning.notableChange;
        const double interval = changed ? analysis->intervalAfterChange : analysis->intervalSeconds * crowdPace;
        const bool isSettled = schedule.facingRuns >= analysis->runsUntilSettled;
        const double pace = isSettled ? tuning.settledPace * (changed ? 1 : drift) : drift;
        const double slack = changed ? 0 : policy.slackSeconds;
        if (schedule.takeIfDue(state.seconds, policy.dueEveryFrame.has(analysis->id) ? slack : pace * interval)) {
            if (std::abs(sighting.face.pose.yaw) < tuning.facingDegrees && !isSettled)
                ++schedule.facingRuns;
            if (analysis->id == Analysis::Recognition && policy.alternatesSides && !sighting.mayBeSomeoneElse)
                sighting.face.sides = ++state.singleSides % 2 == 0 ? Sides::Plain : Sides::Mirrored;
            sighting.due.set(analysis->id);
            schedule.appearance = state.appearance;
        }
    }
}

} // namespace mien
