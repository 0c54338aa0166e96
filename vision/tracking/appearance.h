#pragma once

#include "vision/faces/picture.h"

// An appearance is a small grey thumbnail of an aligned face, with a mean of 0 and a length of 1.
namespace mien {

cv::Mat appearanceOf(const Picture& picture, const Square& square);

/// 1 minus the correlation of two appearances; 1 if `before` is empty.
double changeBetween(const cv::Mat& before, const cv::Mat& after);

/// The small shift in pixels that best aligns the square with `appearance`, by one Lucas-Kanade step.
cv::Point2f moveTowards(const cv::Mat& appearance, const Picture& picture, const Square& square);

} // namespace mien
