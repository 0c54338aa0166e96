#pragma once

#include "vision/faces/picture.h"
#include "vision/media/source.h"

namespace mien {

/// A downscaled grey copy of a frame, for estimating motion. Positions are in the full frame's pixels.
class Glimpse {
public:
    struct Move {
        cv::Point2f shift = {};
        bool isCut = false;
    };

    explicit Glimpse(const Frame& frame);

    double seconds() const { return seconds_; }
    cv::Rect2f bounds() const { return {{}, cv::Size2f(size_)}; }
    cv::Mat crop(cv::Point2f centre, float side, int pixels) const;

    /// How the scene as a whole has moved since another frame.
    Move moveSince(const Glimpse& other) const;

    /// The share of the picture that differs visibly from another frame.
    double shareChangedSince(const Glimpse& other) const;

private:
    double seconds_;
    cv::Size size_;
    float scale_;
    Picture grey_;
    cv::Mat thumbnail_;
};

} // namespace mien
