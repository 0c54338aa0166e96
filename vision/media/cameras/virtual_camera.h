#pragma once

#include <opencv2/core.hpp>

#include <memory>

namespace mien {

/// A v4l2loopback device, which other programs open as a camera. All members throw Error, with the remedy.
class VirtualCamera {
public:
    /// Whether an output's name is that of a video device.
    static bool isAddress(const std::string& output);

    /// Without a path, takes the first free loopback device.
    explicit VirtualCamera(const std::string& path = {});
    ~VirtualCamera();

    const std::string& name() const;

    /// The first picture sets the size, unless the device already has a size. Later pictures are letterboxed to fit.
    void write(const cv::Mat& pixels);

private:
    struct Device;
    std::unique_ptr<Device> device_;
};

} // namespace mien
