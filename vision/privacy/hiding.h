#pragma once

#include <opencv2/core.hpp>

namespace mien {

/// A copy of the picture with each region replaced by a wash of its six mean colours, from which no face can be
/// recovered.
cv::Mat hidden(const cv::Mat& pixels, const std::vector<cv::Rect2f>& regions);

} // namespace mien
