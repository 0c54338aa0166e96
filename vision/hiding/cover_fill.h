#pragma once

#include "vision/hiding/cover_outline.h"

namespace mien {

/// The colours that a cover has in `part` of the picture. They come from six mean colours of what it hides, and from
/// those of its surroundings that none of the `hidden` outlines holds.
cv::Mat fillFor(const cv::Mat& pixels, const Cover& cover, const CoverStyle& style, const cv::Rect& part,
                std::span<const Outline> hidden);

/// The style's picture, as premultiplied BGRA pixels for `part`, if it is fitted into `place`.
cv::Mat placedPicture(const CoverPicture& picture, const cv::Rect2f& place, const cv::Rect& part);

} // namespace mien
