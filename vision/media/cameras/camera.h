#pragma once

#include "vision/media/cameras/camera_devices.h"
#include "vision/media/source.h"

namespace mien {

/// Reads a camera through OpenCV's V4L2 back end. After an unplug, finds the camera again under any device number.
std::unique_ptr<Source> openCamera(const std::string& address, const SourceOptions& options);

} // namespace mien
