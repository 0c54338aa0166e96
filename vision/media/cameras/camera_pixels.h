#pragma once

#include "vision/media/cameras/camera_devices.h"

#include <opencv2/core.hpp>

#include <span>

namespace mien {

/// The bytes in a row of a mode's first plane, without padding; 0 if the format is compressed or unknown.
int rowBytesOf(const CameraMode& mode);

/// A camera's frame as BGR or, for a monochrome mode, as its 8 or 16 bits of grey. `rowBytes` includes the driver's
/// padding. Empty if the frame is corrupt or cut short.
cv::Mat pixelsOfCameraFrame(std::span<const unsigned char> frame, const CameraMode& mode, int rowBytes);

} // namespace mien
