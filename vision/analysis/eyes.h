#pragma once

#include "vision/faces/face.h"

namespace mien {

/// Empty if the eyes are too small or too turned to judge, or outside the picture.
std::optional<Eyes> eyesIn(const Mesh& mesh, cv::Size picture);

} // namespace mien
