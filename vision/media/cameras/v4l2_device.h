#pragma once

#include "vision/base/error.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>

namespace mien {

constexpr int videoDeviceNumbers = 128;

class V4l2Device {
public:
    explicit V4l2Device(const std::string& path)
        : handle_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)), error_(handle_ < 0 ? errno : 0) {}
    V4l2Device(const V4l2Device&) = delete;
    V4l2Device& operator=(const V4l2Device&) = delete;
    ~V4l2Device() {
        if (handle_ >= 0)
            close(handle_);
    }

    int handle() const { return handle_; }
    int error() const { return error_; }
    bool isForbidden() const { return error_ == EACCES || error_ == EPERM; }
    bool control(unsigned long request, void* answer) const { return ioctl(handle_, request, answer) == 0; }

private:
    int handle_;
    int error_;
};

template <std::size_t Size>
std::string textOf(const __u8 (&bytes)[Size]) {
    std::string text(bytes, std::find(bytes, bytes + Size, 0));
    return text.erase(text.find_last_not_of(' ') + 1);
}

/// `capabilities` covers the whole piece of hardware, so its metadata node claims video capture there too.
inline __u32 ownCapabilities(const v4l2_capability& about) {
    return (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
}

[[noreturn]] inline void failAsForbidden(const std::string& path) {
    throw Error("You have no permission to use the camera %1. Join the \"video\" group with \"sudo usermod -aG video "
                "$USER\", then log in again.",
                {path});
}

} // namespace mien
