#pragma once

#include "vision/detection/face_detector.h"

namespace mien {

/// Links detections from frame to frame by where they are. It knows nothing of pixels or of who is who.
class Tracker {
public:
    /// One box's path through the frames, whoever is in it.
    struct Tracklet {
        int id = 0;
        Detection detection;  ///< as last measured
        cv::Rect2f shownBox;  ///< smoothed
        cv::Point2f velocity; ///< pixels a second
        double lastSeen = 0;
        float confidence = 0;   ///< a running mean of the score
        bool inView = false;    ///< in the latest frame
        bool confirmed = false; ///< sure enough to be shown

        cv::Rect2f expectedBox(double seconds) const;
    };

    /// Call it first for each frame. Forgets the tracklets that are too old. After a long gap or a step back in time,
    /// new tracklets are confirmed at once.
    void advanceTo(double seconds);

    /// `detections` are one for each face. They may be weak: only a strong one starts or resumes a tracklet.
    void update(std::span<const Detection> detections, const ScoreScale& scores);

    /// Oldest first.
    const std::vector<Tracklet>& tracklets() const { return tracklets_; }

private:
    void extend(Tracklet& tracklet, const Detection& detection) const;

    std::vector<Tracklet> tracklets_;
    std::optional<double> now_;
    bool startsAfresh_ = true;
    int nextId_ = 1;
};

} // namespace mien
