#include "vision/tracking/tracker.h"

#include "vision/faces/smoothing.h"
#include "vision/tracking/tuning.h"

namespace mien {

cv::Rect2f Tracker::Tracklet::expectedBox(double seconds) const {
    return detection.box + velocity * std::min(seconds - lastSeen, tuning.longestCoastSeconds);
}

void Tracker::advanceTo(double seconds) {
    startsAfresh_ = !now_ || seconds < *now_ || seconds - *now_ > tuning.trackMemorySeconds / 2;
    now_ = seconds;
    std::erase_if(tracklets_, [&](const Tracklet& tracklet) {
        return seconds < tracklet.lastSeen || seconds - tracklet.lastSeen > tuning.trackMemorySeconds ||
               !(tracklet.confirmed || tracklet.inView);
    });
}

void Tracker::update(std::span<const Detection> detections, const ScoreScale& scores) {
    struct Pairing {
        float fit;
        Tracklet* tracklet;
        std::size_t detection;
    };
    const double now = now_.value();
    std::vector<Pairing> pairings;
    for (Tracklet& tracklet : tracklets_) {
        const cv::Rect2f expected = tracklet.expectedBox(now);
        // A tracklet that stays weak is a pattern in the background, and must prove itself again.
        const bool isTrusted = tracklet.inView && tracklet.confirmed && tracklet.confidence > scores.steady;
        for (std::size_t i = 0; i < detections.size(); ++i) {
            const float overlap = intersectionOverUnion(expected, detections[i].box);
            if (overlap > tuning.leastOverlap && detections[i].score >= (isTrusted ? scores.continues : scores.face))
                pairings.push_back({overlap + (tracklet.inView ? tuning.inViewAdvantage : 0), &tracklet, i});
        }
        tracklet.inView = false;
    }

    std::stable_sort(pairings.begin(), pairings.end(), [](const auto& a, const auto& b) { return a.fit > b.fit; });
    std::vector<bool> taken(detections.size());
    for (const Pairing& pairing : pairings) {
        if (!pairing.tracklet->inView && !taken[pairing.detection]) {
            extend(*pairing.tracklet, detections[pairing.detection]);
            taken[pairing.detection] = true;
        }
    }
    for (std::size_t i = 0; i < detections.size(); ++i) {
        const Detection& found = detections[i];
        const bool isConfirmed = startsAfresh_ || found.score >= scores.certain;
        if (!taken[i] && found.score >= scores.face)
            tracklets_.push_back({nextId_++, found, found.box, {}, now, found.score, true, isConfirmed});
    }
}

void Tracker::extend(Tracklet& tracklet, const Detection& detection) const {
    const double elapsed = now_.value() - tracklet.lastSeen;
    if (elapsed > 0) {
        const cv::Point2f speed =
            (centreOf(detection.box) - centreOf(tracklet.detection.box)) / std::max(elapsed, 0.01);
        tracklet.velocity += (speed - tracklet.velocity) * easing(elapsed, tuning.velocitySeconds);
    }
    tracklet.shownBox = smoothed(tracklet.shownBox, detection.box, elapsed);
    tracklet.confidence += (detection.score - tracklet.confidence) * easing(elapsed, tuning.confidenceSeconds);
    tracklet.detection = detection;
    tracklet.lastSeen = now_.value();
    tracklet.inView = tracklet.confirmed = true;
}

} // namespace mien
