#pragma once

#include "vision/faces/geometry.h"

// A shown position moves towards the measured one by a share that grows with the gap between them. Jitter is damped,
// while the lag stays below a small part of the face's size at any speed.
namespace mien {

/// The fraction of a gap to close in `seconds`, for exponential smoothing with that `timeConstant`.
inline float easing(double seconds, double timeConstant) {
    return static_cast<float>(1 - std::exp(-seconds / timeConstant));
}

/// The weight of the next value in a running mean over about the last `window` values. Advances `count`.
inline float nextWeight(int& count, int window) {
    count = std::min(count + 1, window);
    return 1 / static_cast<float>(count);
}

cv::Rect2f smoothed(const cv::Rect2f& shown, const cv::Rect2f& measured, double seconds);
Landmarks smoothed(const Landmarks& shown, const Landmarks& measured, double seconds);
std::vector<cv::Point3f> smoothed(const std::vector<cv::Point3f>& shown, const std::vector<cv::Point3f>& measured,
                                  double seconds);
/// A gap of `tolerance` is closed at once.
float smoothed(float shown, float measured, float tolerance, double seconds);

} // namespace mien
