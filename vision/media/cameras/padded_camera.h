#pragma once

#include "vision/media/cameras/camera_devices.h"
#include "vision/media/live_source.h"

// OpenCV assumes that a driver doesn't pad its rows, and truncates padded frames. These functions read such a camera
// directly. Each operating system implements them.
namespace mien {

/// The bytes in a row of the mode that the camera is set to, with any padding.
int paddedRowBytesOf(const CameraDevice& camera);

/// Reads an idle camera that is already set to `mode`. The pictures are as `pixelsOfCameraFrame` returns them.
Connection connectToPaddedCamera(const CameraDevice& camera, const CameraMode& mode);

} // namespace mien
