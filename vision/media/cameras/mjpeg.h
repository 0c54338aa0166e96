#pragma once

#include <opencv2/core.hpp>

#include <span>

namespace mien {

/// Decodes a camera's JPEG frame straight to BGR, in half the time of OpenCV, which swaps the colours afterwards.
/// Empty if the frame is corrupt, cut short or beyond the limit.
cv::Mat decodeMjpeg(std::span<const unsigned char> frame);

} // namespace mien
