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
    /// "camera:NAME@BUS". Survives the renumbering of devices, and is a valid address for `openSource`.
    std::string id;
    /// The modes that Mien can read, best first. Empty if the user may not open the device.
    std::vector<CameraMode> modes;

    bool operator==(const CameraDevice&) const = default;
};

/// The camera with this id or else, on another port, the only camera of the same model. Null if there is neither.
const CameraDevice* cameraWithId(const std::vector<CameraDevice>& cameras, const std::string& id);

/// Orders modes by preference: 30 fps first, then colour, the size nearest to 720p, and raw before compressed.
void rankModes(std::vector<CameraMode>& modes);

// Each operating system implements the functions below.

/// The devices that capture video, in the system's order, and then the cameras that only PipeWire has.
std::vector<CameraDevice> listCameras();

/// An Error that names a camera which isn't listed because PipeWire lacks libcamera, if there is such a camera.
std::optional<Error> unlistedCameraError();

/// The folder that changes when a camera is plugged in or out.
std::string cameraFolder();

/// Whether the address has the form of a camera's index, path or id.
bool isCameraAddress(const std::string& address);

/// Throws Error, with the remedy, if the camera is absent, forbidden or no camera.
CameraDevice findCamera(const std::string& address);

/// Throws Error, with the remedy, if another program is using the camera.
void requireIdle(const CameraDevice& camera);

} // namespace mien
