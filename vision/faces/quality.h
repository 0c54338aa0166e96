#pragma once

#include "vision/faces/face.h"

namespace mien {

/// `chip` is the aligned crop, and `size` its side in the picture.
Quality measureQuality(const cv::Mat& chip, float size);

enum class Flaw { None, TooSmall, TooDark, TooBright, Turned, Blurred };

/// The first reason why a described face's descriptor is too unreliable to name it by.
Flaw flawForNaming(const Face& face);

inline bool isFitForNaming(const Face& face) {
    return !face.descriptors.empty() && flawForNaming(face) == Flaw::None;
}

/// The first flaw against keeping it as a sample from a video, where a better frame will come.
Flaw flawForEnrolling(const Face& face);

} // namespace mien
