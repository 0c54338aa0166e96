#pragma once

#include "vision/hiding/glimpse.h"

namespace mien {

/// Follows whatever is in a box from frame to frame by its looks, forwards or backwards in time.
class BoxFollower {
public:
    /// `velocity` is the thing's own, apart from the scene's, in pixels a second.
    BoxFollower(const Glimpse& start, const cv::Rect2f& box, cv::Point2f velocity = {});

    /// While the thing can't be found, the box drifts on with the scene. At a cut it must be found firmly.
    /// Returns false once it has left the picture, or is gone at a cut.
    bool follow(const Glimpse& next, Glimpse::Move scene);

    /// What was just found may be something that has come in front, so it counts as lost.
    void rejectLastMatch() {
        isFirm_ = false;
        lastFound_ = foundBefore_;
    }

    const cv::Rect2f& box() const { return box_; }
    /// Whether it was found looking just as it did at the start.
    bool isFirm() const { return isFirm_; }
    double secondsLost() const { return std::abs(seconds_ - lastFound_); }

private:
    struct Template {
        cv::Mat patch;
        cv::Rect valid; ///< the part of it that was in both the box and the picture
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
