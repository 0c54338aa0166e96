#include "vision/tracking/follower.h"

#include "vision/tracking/smoothing.h"

#include <opencv2/imgproc.hpp>
#include <tbb/parallel_for.h>

namespace mien {
namespace {

// Changes of looks are 1 less the correlation of two aligned thumbnails.
constexpr double abruptChange = 0.15;
constexpr double notableChange = 0.10;

cv::Mat looksOf(const Picture& picture, const Landmarks& points) {
    cv::Mat grey;
    cv::cvtColor(picture.crop(chipSquare(points), 20), grey, cv::COLOR_BGR2GRAY);
    cv::Mat looks;
    grey.convertTo(looks, CV_32F, 1, -cv::mean(grey)[0]);
    cv::normalize(looks, looks);
    return looks;
}

double changeBetween(const cv::Mat& before, const cv::Mat& after) {
    return before.empty() ? 1 : 1 - before.dot(after);
}

/// Adds the detections that are not another view of a face already there, or are a much surer one.
void merge(std::vector<Detection>& faces, const std::vector<Detection>& more) {
    for (const Detection& other : more) {
        const auto same = std::find_if(faces.begin(), faces.end(), [&](const Detection& face) {
            return intersectionOverSmaller(face.box, other.box) > 0.6F;
        });
        if (same == faces.end())
            faces.push_back(other);
        else if (other.score > same->score + 0.05F)
            *same = other;
    }
}

} // namespace

bool Follower::Schedule::take(double now, double interval) {
    // The allowance keeps rounding from deciding between one frame and the next.
    if (eager == 0 && now >= last && now - last < interval - 0.005)
        return false;
    eager = std::max(eager - 1, 0);
    last = now;
    return true;
}

/// O-Net alone confirms a face where it is expected. One that moved too fast for that is searched for nearby.
std::vector<Detection> Follower::findKnownFaces(const Picture& picture, double seconds) const {
    std::vector<cv::Rect2f> expected;
    for (const Tracker::Track& track : tracker_.tracks())
        expected.push_back(track.expectedBox(seconds));
    std::vector<Detection> examined = analyzer_.detector().examine(picture, expected);

    std::vector<SearchTile> nearby;
    for (std::size_t i = 0; i < examined.size(); ++i)
        if (examined[i].score < Detector::usual.confirm && tracker_.tracks()[i].inView)
            std::ranges::copy(tilesAround(expected[i]), std::back_inserter(nearby));
    std::erase_if(examined, [&](const Detection& one) {
        return one.score < Detector::wary.confirm || std::min(one.box.width, one.box.height) < 4;
    });

    std::vector<Detection> faces;
    merge(faces, examined);
    merge(faces, analyzer_.detector().search(picture, nearby));
    return faces;
}

Follower::Result Follower::follow(const Picture& picture, double seconds, const std::vector<Detection>& found,
                                  Analyses analyses, bool everyFrame) {
    ++frame_;
    tracker_.advanceTo(seconds);
    std::vector<Detection> detections = findKnownFaces(picture, seconds);
    merge(detections, found);
    requireFewEnough(detections);
    tracker_.update(detections);

    Result result;
    std::map<int, State> states;
    std::vector<const Tracker::Track*> shown;
    for (const Tracker::Track& track : tracker_.tracks()) {
        states[track.key] = std::move(states_[track.key]);
        if (track.inView && track.confirmed)
            shown.push_back(&track);
    }
    states_ = std::move(states);
    for (const Detection& detection : detections)
        if (std::ranges::none_of(shown, [&](const auto* track) { return track->detection.box == detection.box; }))
            result.doubtful.push_back(detection.box);

    // In a crowd, routine refreshes come less often, so that the frame rate holds.
    const double pace = everyFrame ? 0 : std::clamp(static_cast<double>(shown.size()) / 8, 1.0, 3.0);
    result.sightings.resize(shown.size());
    tbb::parallel_for(std::size_t{0}, shown.size(), [&](std::size_t i) {
        Sighting& sighting = result.sightings[i];
        State& state = states_.at(shown[i]->key);
        sighting.key = shown[i]->key;
        sighting.face.detection = shown[i]->detection;
        if (analyses.needLandmarks())
            locate(picture, seconds, state, sighting);
        schedule(seconds, state, sighting, analyses, pace);
        sighting.face.detection.box = shown[i]->shownBox;
    });
    return result;
}

void Follower::locate(const Picture& picture, double seconds, State& state, Sighting& sighting) const {
    Face& face = sighting.face;
    const cv::Point2f centre = centreOf(face.detection.box);
    if (state.frame != frame_ - 1)
        state.landmarks.reset();

    // The box jitters more than the points do, so it moves the guess only when the face has really moved.
    std::optional<Landmarks> guess = state.landmarks;
    if (const cv::Point2f move = centre - state.centre; guess && cv::norm(move) > 0.04 * face.detection.box.height)
        for (cv::Point2f& point : *guess)
            point += move;
    analyzer_.locate(picture, face, guess ? &*guess : nullptr);

    const cv::Mat looks = looksOf(picture, face.landmarks.value());
    sighting.mayBeSomeoneElse = !state.landmarks || changeBetween(state.looks, looks) > abruptChange;
    if (state.landmarks && !sighting.mayBeSomeoneElse) {
        face.landmarks = smoothed(*state.landmarks, face.landmarks.value(), seconds - state.seconds);
        face.pose = estimatePose(*face.landmarks);
    }
    state.frame = frame_;
    state.seconds = seconds;
    state.centre = centre;
    state.landmarks = face.landmarks;
    state.looks = looks;
}

void Follower::schedule(double seconds, State& state, Sighting& sighting, Analyses analyses, double pace) {
    if (sighting.mayBeSomeoneElse) {
        // In a crowd, repeats could put live frames so far apart that every face counted as new again.
        state.descriptor.eager = state.ageGender.eager = pace > 1.5 ? 1 : 3;
        state.expression.eager = 1;
    }
    // Faces that arrived together drift apart, so that their work doesn't all fall on the same frames.
    const double drift = 1 + 0.07 * (sighting.key % 5);
    const auto isDue = [&](bool wanted, Schedule& schedule, double interval) {
        if (!wanted)
            schedule = {};
        return wanted && schedule.take(seconds, drift * interval);
    };
    const bool changed = analyses.descriptor && changeBetween(state.looksWhenDescribed, state.looks) > notableChange;
    sighting.due = {.landmarks = false,
                    .descriptor =
                        isDue(analyses.descriptor, state.descriptor, changed ? 0.1 * std::min(pace, 1.0) : 0.5 * pace),
                    .ageGender = isDue(analyses.ageGender, state.ageGender, 0.3 * pace),
                    .expression = isDue(analyses.expression, state.expression, 0.1 * pace)};
    if (sighting.due.descriptor)
        state.looksWhenDescribed = state.looks;
}

} // namespace mien
