#pragma once

#include "vision/faces/picture.h"

// An appearance is a small grey thumbnail of an aligned face, with a mean of 0 and a length of 1.
namespace mien {

cv::Mat appearanceOf(const Picture& picture, const Square& square);

/// 1 less their correlation; 1 if there is none from before.
double changeBetween(const cv::Mat& before, const cv::Mat& after);

/// The small move of the square after which it shows `appearance` best, by one step of Lucas and Kanade's method.
cv::Point2f moveTowards(const cv::Mat& appearance, const Picture& picture, const Square& square);

} // namespace mien
