#pragma once

#include "vision/hiding/glimpse.h"

namespace mien {

/// Follows a box from frame to frame by template matching, forwards or backwards in time.
class BoxFollower {
public:
    /// `box` is in the frame's pixels. `velocity` is relative to the scene, in pixels a second.
    BoxFollower(const Glimpse& start, const cv::Rect2f& box, cv::Point2f velocity = {});

    /// While there is no match, the box drifts with the scene. Returns false once the box has left the picture, or if
    /// there is no firm match after a cut.
    bool follow(const Glimpse& next, Glimpse::Move scene);

    /// Counts the target as lost in this frame, since the match may be something in front of it.
    void rejectLastMatch() {
        isFirm_ = false;
        lastFound_ = foundBefore_;
    }

    const cv::Rect2f& box() const { return box_; }
    /// Whether the last match was a close one with the first template.
    bool isFirm() const { return isFirm_; }
    double secondsLost() const { return std::abs(seconds_ - lastFound_); }

private:
    struct Template {
        cv::Mat patch;
        cv::Rect valid; ///< the part of the patch inside both the box and the picture
    };
    struct Match {
        double likeness = 0;
        cv::Point2f shift = {};
    };

    float side() const { return std::max(box_.width, box_.height); }
    cv::Rect validPartIn(const Glimpse& glimpse) const;
    Template templateIn(const Glimpse& glimpse) const;
    Match search(const Template& sought, const Glimpse& glimpse) const;

    cv::Rect2f box_;
    cv::Point2f velocity_;
    double seconds_;
    double lastFound_;
    double foundBefore_ = 0;
    bool isFirm_ = true;
    Template first_;
    Template latest_;
};

} // namespace mien
