#pragma once

#include "vision/faces/face.h"

namespace mien {

/// `chip` is the aligned crop, and `size` its side in the picture.
Quality measureQuality(const cv::Mat& chip, float size);

enum class Flaw { None, TooSmall, TooDark, TooBright, Turned, Blurred };

/// The first flaw that makes a face's descriptors too unreliable for naming it. The face must have been described.
Flaw flawForNaming(const Face& face);

inline bool isFitForNaming(const Face& face) {
    return !face.descriptors.empty() && flawForNaming(face) == Flaw::None;
}

/// Whether the face would be known again. A smear is like no enrolled person, but that doesn't make it someone new.
inline bool isFitForRemembering(const Face& face) {
    return isFitForNaming(face) && face.quality.structure >= 0.6F;
}

/// The first flaw that rules out a video frame as a sample. It is stricter, since a better frame will come.
Flaw flawForEnrolling(const Face& face);

} // namespace mien
