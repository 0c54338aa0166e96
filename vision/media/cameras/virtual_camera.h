#pragma once

#include <opencv2/core.hpp>

#include <memory>

namespace mien {

class PipeWireOutput;

/// A v4l2loopback device or a PipeWire node, which other programs open as a camera. All members throw Error, with the
/// remedy.
class VirtualCamera {
public:
    /// Whether an output's name is that of a video device, or "pipewire:" with or without a camera's name.
    static bool isAddress(const std::string& output);

    /// Without a path, takes the first free loopback device and PipeWire, as far as they are there.
    explicit VirtualCamera(const std::string& path = {});
    ~VirtualCamera();

    const std::string& name() const { return name_; }
    /// Only some call programs see such a camera.
    bool isOnlyInPipeWire() const { return !device_; }

    /// The first picture sets the size, unless the device already has a size. Later pictures are letterboxed to fit.
    void write(const cv::Mat& pixels);

private:
    struct Device;
    [[noreturn]] void failForLackOfDevice(const std::string& path) const;

    std::unique_ptr<Device> device_;
    std::unique_ptr<PipeWireOutput> node_;
    std::string name_ = "Mien";
};

} // namespace mien
