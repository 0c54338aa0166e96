#pragma once

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace mien {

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
    bool ask(unsigned long request, void* answer) const { return ioctl(handle_, request, answer) == 0; }

private:
    int handle_;
    int error_;
};

} // namespace mien
