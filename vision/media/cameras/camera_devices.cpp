#include "vision/media/cameras/camera_devices.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mien {

std::string CameraMode::text() const {
    return std::to_string(width) + 'x' + std::to_string(height) + '@' + std::to_string(fps) + ' ' + format;
}

const CameraDevice* cameraWithId(const std::vector<CameraDevice>& cameras, const std::string& id) {
    const auto withoutBus = [](const std::string& whole) { return whole.substr(0, whole.rfind('@')); };
    const auto isSameModel = [&](const CameraDevice& camera) { return withoutBus(camera.id) == withoutBus(id); };
    auto found = std::ranges::find(cameras, id, &CameraDevice::id);
    if (found == cameras.end() && std::ranges::count_if(cameras, isSameModel) == 1)
        found = std::ranges::find_if(cameras, isSameModel);
    return found == cameras.end() ? nullptr : &*found;
}

void rankModes(std::vector<CameraMode>& modes) {
    const auto cost = [](const CameraMode& mode) {
        const double sizeGap = std::abs(std::log(static_cast<double>(mode.width) * mode.height / (1280 * 720)));
        return std::tuple(std::max(29 - mode.fps, 0), mode.isMonochrome(), sizeGap, std::abs(mode.fps - 30),
                          mode.isCompressed());
    };
    std::stable_sort(modes.begin(), modes.end(), [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
}

} // namespace mien
