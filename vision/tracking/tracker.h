#pragma once

#include "vision/faces/geometry.h"

namespace mien {

/// Links detections from frame to frame by where they are. It knows nothing of pixels or of who is who.
class Tracker {
public:
    /// How long a face that is out of sight keeps its track. A longer gap between frames, or a step back in time,
    /// starts afresh.
    static constexpr double memorySeconds = 1.0;

    struct Track {
        int key = 0;
        Detection detection;  ///< as last measured
        cv::Rect2f shownBox;  ///< smoothed
        cv::Point2f velocity; ///< pixels a second
        double lastSeen = 0;
        float confidence = 0;   ///< a running mean of the score
        bool inView = false;    ///< in the latest frame
        bool confirmed = false; ///< sure enough to be shown

        cv::Rect2f expectedBox(double seconds) const;
    };

    /// Forgets the tracks that are too old by now. Call it before looking for the rest.
    void advanceTo(double seconds);

    /// `detections` are one for each face. They may be weak: only a strong one starts or resumes a track.
    void update(std::span<const Detection> detections);

    /// Oldest first.
    const std::vector<Track>& tracks() const { return tracks_; }

private:
    void extend(Track& track, const Detection& detection) const;

    std::vector<Track> tracks_;
    std::optional<double> now_;
    bool startsAfresh_ = true;
    int nextKey_ = 1;
};

} // namespace mien
