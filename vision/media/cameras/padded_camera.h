#pragma once

#include "vision/media/cameras/camera_devices.h"
#include "vision/media/live_source.h"

// OpenCV assumes that a driver doesn't pad its rows, and cuts off the frames of one that does. Each system implements
// these for such a camera.
namespace mien {

/// The bytes in a row of the mode that the camera is set to, with any padding.
int paddedRowBytesOf(const CameraDevice& camera);

/// Reads a camera that is set to `mode`, and that nothing else reads. Gives what `pixelsOfCameraFrame` does.
Connection connectToPaddedCamera(const CameraDevice& camera, const CameraMode& mode);

} // namespace mien
