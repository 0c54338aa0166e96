#pragma once

#include "vision/analysis/analyzer.h"
#include "vision/tracking/tracker.h"

#include <map>

namespace mien {

/// A face in one frame, and the work that it is due.
struct Sighting {
    Face face;        ///< with its box and landmarks
    int tracklet = 0; ///< its id
    Analyses due;
    bool mayBeSomeoneElse = false; ///< it was out of sight, or its appearance changed abruptly
};

/// Follows known faces through a video cheaply, and decides when each is worth describing or estimating again.
/// It depends only on the frames, which must come in order, and never on how long work takes.
class Follower {
public:
    struct Result {
        std::vector<Sighting> sightings;
        std::vector<cv::Rect2f> doubtful; ///< what might be a face, but isn't shown as one
    };

    explicit Follower(const Analyzer& analyzer) : analyzer_(analyzer) {}

    /// `found` is what this frame's share of the search turned up.
    Result follow(const Picture& picture, double seconds, const std::vector<Detection>& found,
                  const SearchPolicy& policy);

    /// Then a frame in which nothing was searched needs no `follow`.
    bool isIdle() const { return tracker_.tracklets().empty() && doubts_.empty(); }
    void pass(double seconds) { tracker_.advanceTo(seconds); }

private:
    struct Schedule {
        double last = -INFINITY;
        int immediateRuns = 0; ///< times still to be done without waiting
        int facingRuns = 0;    ///< since the face was last in doubt
        cv::Mat appearance;    ///< when it was last done

        bool takeIfDue(double now, double interval);
    };

    struct State {
        std::int64_t frame = -1; ///< when it was last in view
        double seconds = 0;
        cv::Point2f centre;
        std::optional<Landmarks> landmarks;
        cv::Mat appearance;
        std::map<Analysis, Schedule> schedules;

        double measuredAt = 0;            ///< when the networks last found it
        cv::Mat measuredAppearance;       ///< of then
        std::optional<cv::Point2f> shift; ///< its move into this frame, if that is all that happened
    };

    void findShiftedFaces(const Picture& picture, double seconds, const SearchPolicy& policy);
    std::vector<Detection> detect(const Picture& picture, double seconds, const std::vector<Detection>& found,
                                  const SearchPolicy& policy) const;
    void locate(const Picture& picture, double seconds, State& state, Sighting& sighting) const;
    static void schedule(State& state, Sighting& sighting, const SearchPolicy& policy, double crowdPace);

    const Analyzer& analyzer_;
    Tracker tracker_;
    std::vector<FaceDetector::Expected> doubts_; ///< from views that the next frame's search may leave out
    std::map<int, State> states_;
    std::int64_t frame_ = 0;
};

} // namespace mien
