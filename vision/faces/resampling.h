#pragma once

#include <opencv2/core.hpp>

namespace mien {

/// What a crop shows beyond the picture.
enum class Border { Black, Repeated };

/// Bilinear samples of 8-bit pixels on a grid that starts at `first`, in pixel centres. `step` leads to the next sample
/// on the right, and turned by a quarter to the one below. In colour, it is several times as fast as
/// `cv::warpAffine`.
cv::Mat resample(const cv::Mat& pixels, cv::Point2f first, cv::Point2f step, cv::Size size, Border border);

} // namespace mien
