#pragma once

#include "vision/base/error.h"

#include <optional>
#include <string>
#include <vector>

namespace mien {

struct CameraMode {
    int width = 0;
    int height = 0;
    int fps = 0;
    std::string format; ///< four characters, such as "MJPG"; trailing spaces are dropped

    /// Such as "1280x720@30 MJPG".
    std::string text() const;
    bool isCompressed() const { return format == "MJPG" || format == "JPEG"; }
    bool isMonochrome() const { return format == "GREY" || format == "Y16" || format == "Y10"; }
    bool operator==(const CameraMode&) const = default;
};

struct CameraDevice {
    std::string path;
    std::string name;
    /// "camera:NAME@BUS". It stays the same when devices are renumbered, and is an address for `openSource`.
    std::string id;
    /// Those that can be read, best first. Empty if the user may not open the device.
    std::vector<CameraMode> modes;

    bool operator==(const CameraDevice&) const = default;
};

/// The camera with this id or, failing that, the only one of its model, on another port. Null if there is neither.
const CameraDevice* cameraWithId(const std::vector<CameraDevice>& cameras, const std::string& id);

/// Orders modes by preference: 30 fps first, then colour, the size nearest to 720p, and raw before compressed.
void rankModes(std::vector<CameraMode>& modes);

// Each system implements these.

/// The devices that capture video, in the system's order.
std::vector<CameraDevice> listCameras();

/// Names a camera that isn't listed since it needs libcamera, if there is one.
std::optional<Error> whyCamerasArePassedOver();

/// The folder that changes when a camera is plugged in or out.
std::string cameraFolder();

/// Whether the address has the form of a camera's index, path or id.
bool isCameraAddress(const std::string& address);

/// Throws Error, with the remedy, if the camera is absent, forbidden or no camera.
CameraDevice findCamera(const std::string& address);

/// Throws Error, with the remedy, if another program is using the camera.
void requireIdle(const CameraDevice& camera);

} // namespace mien
