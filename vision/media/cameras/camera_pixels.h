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

/// Decodes a camera's JPEG frame straight to BGR, in half the time of OpenCV, which swaps the colours afterwards.
/// Empty if the frame is corrupt, cut short or beyond the limit.
cv::Mat decodeMjpeg(std::span<const unsigned char> frame);

} // namespace mien
