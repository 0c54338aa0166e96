#pragma once

#include "vision/hiding/box_follower.h"
#include "vision/hiding/head_margins.h"
#include "vision/pipeline/frame_result.h"
#include <deque>

namespace mien {

/// Links sure and doubtful detections into trails, one for each head. Between detections, a trail follows its patch of
/// the picture by template matching. Trails know where heads are, not whose they are.
class Trails {
public:
    /// One trail in one frame.
    struct Step {
        int trail;
        cv::Rect2f box;
        bool isSeen = false;
        const Face* face = nullptr; ///< null too if the sighting is a doubtful one
        bool isHeld = true;         ///< detected, or matched by its template
        bool isWithinReach = true;  ///< if not, it is covered only if the trail is seen again
        double reach = 0;           ///< seconds for which the cover may outlast the sightings
        cv::Point2f velocity = {};  ///< pixels a second, relative to the scene
        HeadMargins head = {};      ///< as last seen
        float confidence = 0;       ///< the best of its sightings so far
        bool hasShownFace = true;   ///< in any sighting so far
    };

    struct Update {
        Glimpse glimpse;
        Glimpse::Move scene;
        std::vector<Step> steps; ///< a trail that isn't among them has ended
    };

    /// Frames come in order. The steps point into `result`.
    Update advance(const FrameResult& result);

private:
    struct Sighting {
        const Detection* found;
        const Face* face;
        bool isTaken = false;
    };

    struct Trail {
        int id;
        cv::Rect2f box;
        cv::Point2f velocity = {};
        double lastSeen = 0;
        double reach = 0;
        std::optional<int> track = {};
        std::optional<BoxFollower> follower = {}; ///< since it was last seen
        cv::Rect2f expected = {};
        const Sighting* sighting = nullptr; ///< in this frame
        cv::Rect2f further = {};            ///< other sightings of the same head in this frame
        bool hasEnded = false;
        HeadMargins head = {};
        float confidence = 0;
        bool hasShownFace = false;
        double headSeen = -INFINITY;
        bool isLoose = false; ///< the box comes from the head, since the face was faint or turned away

        Step step() const;
        float overlapWith(const Detection& found) const;
    };

    void pair(std::vector<Sighting>& sightings, bool tracksArePeople);
    bool joinsItsHead(const Sighting& sighting, bool keepsPeople);
    static Step stepOfSeen(Trail& trail, const Update& update, double elapsed);
    static std::optional<Step> stepOfUnseen(Trail& trail, const Update& update);

    std::vector<Trail> trails_;
    std::optional<Glimpse> previous_;
    int nextId_ = 1;
};

/// Rejects the follower's last match if its box is mostly behind a head that `steps` detected. Returns false if the box
/// is behind that face itself, which ends the trail.
bool survivesOcclusion(BoxFollower& follower, std::span<const Trails::Step> steps);

/// Follows a trail's box back in time from `updates[start]`, for at most `reach` seconds. Returns its
/// box in each earlier frame, latest first.
std::vector<cv::Rect2f> followedBack(const std::deque<Trails::Update>& updates, std::size_t start,
                                     const cv::Rect2f& box, cv::Point2f velocity, double reach);

} // namespace mien
