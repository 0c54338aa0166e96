#pragma once

#include <opencv2/core.hpp>

namespace mien {

/// What a crop shows beyond the picture.
enum class Border { Black, Repeated };

/// Samples 8-bit pixels bilinearly on a grid that starts at `first`, with integers at pixel centres. `step` leads to
/// the next sample on the right, and `step` turned 90° clockwise to the sample below. For colour pixels this is several
/// times as fast as `cv::warpAffine`.
cv::Mat resample(const cv::Mat& pixels, cv::Point2f first, cv::Point2f step, cv::Size size, Border border);

} // namespace mien
