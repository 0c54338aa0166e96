#pragma once

#include "vision/faces/face.h"

// Both fit an average face to the points that expressions move least.
namespace mien {

/// By a scaled orthographic view.
Pose estimatePose(const Landmarks& points);

/// By the rotation that fits best in three dimensions.
Pose estimatePose(const std::vector<cv::Point3f>& mesh);

} // namespace mien
