#include "vision/tracking/tracker.h"

#include "vision/tracking/smoothing.h"

namespace mien {
namespace {

constexpr float scoreToStart = 0.9F;
constexpr float scoreToContinue = 0.6F;
/// A weaker newcomer has to be seen in a second frame before it is shown.
constexpr float scoreToShowAtOnce = 0.99F;

} // namespace

cv::Rect2f Tracker::Track::expectedBox(double seconds) const {
    return detection.box + velocity * std::min(seconds - lastSeen, 0.3);
}

void Tracker::advanceTo(double seconds) {
    startsAfresh_ = !now_ || seconds < *now_ || seconds - *now_ > memorySeconds / 2;
    now_ = seconds;
    std::erase_if(tracks_, [&](const Track& track) {
        return seconds < track.lastSeen || seconds - track.lastSeen > memorySeconds ||
               !(track.confirmed || track.inView);
    });
}

void Tracker::update(std::span<const Detection> detections) {
    struct Pairing {
        float fit;
        Track* track;
        std::size_t detection;
    };
    const double now = now_.value();
    std::vector<Pairing> pairings;
    for (Track& track : tracks_) {
        const cv::Rect2f expected = track.expectedBox(now);
        // A track that stays weak is a pattern in the background, and must prove itself again.
        const bool isTrusted = track.inView && track.confirmed && track.confidence > 0.8F;
        for (std::size_t i = 0; i < detections.size(); ++i) {
            const float overlap = intersectionOverUnion(expected, detections[i].box);
            if (overlap > 0.15F && detections[i].score >= (isTrusted ? scoreToContinue : scoreToStart))
                pairings.push_back({overlap + (track.inView ? 0.2F : 0), &track, i});
        }
        track.inView = false;
    }

    std::stable_sort(pairings.begin(), pairings.end(), [](const auto& a, const auto& b) { return a.fit > b.fit; });
    std::vector<bool> taken(detections.size());
    for (const Pairing& pairing : pairings) {
        if (!pairing.track->inView && !taken[pairing.detection]) {
            extend(*pairing.track, detections[pairing.detection]);
            taken[pairing.detection] = true;
        }
    }
    for (std::size_t i = 0; i < detections.size(); ++i) {
        const Detection& found = detections[i];
        if (!taken[i] && found.score >= scoreToStart)
            tracks_.push_back({nextKey_++,
                               found,
                               found.box,
                               {},
                               now,
                               found.score,
                               true,
                               startsAfresh_ || found.score >= scoreToShowAtOnce});
    }
}

void Tracker::extend(Track& track, const Detection& detection) const {
    const double elapsed = now_.value() - track.lastSeen;
    if (elapsed > 0) {
        const cv::Point2f speed = (centreOf(detection.box) - centreOf(track.detection.box)) / std::max(elapsed, 0.01);
        track.velocity += (speed - track.velocity) * easing(elapsed, 0.1);
    }
    track.shownBox = smoothed(track.shownBox, detection.box, elapsed);
    track.confidence += (detection.score - track.confidence) * easing(elapsed, 0.3);
    track.detection = detection;
    track.lastSeen = now_.value();
    track.inView = track.confirmed = true;
}

} // namespace mien
