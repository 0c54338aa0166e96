#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/tracking/tracker.h"

#include <map>

namespace mien {

/// A face in one frame, and the analyses that are due for it.
struct Sighting {
    Face face;        ///< with its box and landmarks
    int tracklet = 0; ///< the tracklet's id
    Analyses due;
    bool mayBeSomeoneElse = false; ///< it was out of sight, or its appearance changed abruptly
};

/// Follows known faces through a video cheaply, and schedules their analyses. The result depends only on the frames,
/// which must come in order, and never on how long work takes.
class Follower {
public:
    struct Result {
        std::vector<Sighting> sightings;
        std::vector<Detection> doubtful; ///< what might be a face, but isn't shown as one
    };

    explicit Follower(const Analyzer& analyzer) : analyzer_(analyzer) {}

    /// `found` is what this frame's share of the search turned up.
    Result follow(const Picture& picture, double seconds, const std::vector<Detection>& found,
                  const SearchPolicy& policy);

    /// While idle, a frame in which nothing was searched needs only `pass`, not `follow`.
    bool isIdle() const { return tracker_.tracklets().empty() && doubts_.empty(); }
    void pass(double seconds) { tracker_.advanceTo(seconds); }

private:
    struct Schedule {
        double last = -INFINITY;
        int immediateRuns = 0; ///< runs still to be done without waiting
        int facingRuns = 0;    ///< runs on a frontal face since its identity was last in doubt
        cv::Mat appearance;    ///< at the last run

        bool takeIfDue(double now, double interval);
    };

    struct State {
        std::int64_t frame = -1; ///< when it was last in view
        double seconds = 0;
        cv::Point2f centre;
        std::optional<Landmarks> landmarks;
        cv::Mat appearance;
        std::map<Analysis, Schedule> schedules;
        int singleSides = 0; ///< how often it was described by one side only

        double measuredAt = 0;            ///< when the networks last located the face
        cv::Mat measuredAppearance;       ///< at that time
        std::optional<cv::Point2f> shift; ///< the move into this frame, if the face has only shifted
    };

    void findShiftedFaces(const Picture& picture, double seconds, const SearchPolicy& policy);
    std::vector<Detection> detect(const Picture& picture, double seconds, const std::vector<Detection>& found,
                                  const SearchPolicy& policy) const;
    void locate(const Picture& picture, double seconds, State& state, Sighting& sighting) const;
    static void schedule(State& state, Sighting& sighting, const SearchPolicy& policy, double crowdPace);

    const Analyzer& analyzer_;
    Tracker tracker_;
    std::vector<FaceDetector::Expected> doubts_; ///< weak detections in views that the next search may skip
    std::map<int, State> states_;
    std::int64_t frame_ = 0;
    const Analyzer* classifying_ = nullptr; ///< in the last frame; only compared
};

} // namespace mien
