#include "vision/media/cameras/camera_pixels.h"
#include "vision/media/cameras/padded_camera.h"
#include "vision/media/cameras/v4l2_device.h"

#include <poll.h>
#include <sys/mman.h>

namespace mien {
namespace {

class PaddedCamera {
public:
    PaddedCamera(const CameraDevice& camera, CameraMode mode)
        : name_(camera.name), mode_(std::move(mode)), rowBytes_(paddedRowBytesOf(camera)), device_(camera.path) {
        v4l2_requestbuffers wanted{};
        wanted.count = 4;
        wanted.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        wanted.memory = V4L2_MEMORY_MMAP;
        require(device_.control(VIDIOC_REQBUFS, &wanted));
        for (v4l2_buffer buffer = newBuffer(); buffer.index < wanted.count; ++buffer.index) {
            require(device_.control(VIDIOC_QUERYBUF, &buffer));
            void* bytes = mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.handle(), buffer.m.offset);
            require(bytes != MAP_FAILED);
            buffers_.emplace_back(bytes, [length = buffer.length](void* mapped) { munmap(mapped, length); });
            require(device_.control(VIDIOC_QBUF, &buffer));
        }
        require(device_.control(VIDIOC_STREAMON, &wanted.type));
    }

    cv::Mat next() {
        pollfd ready{device_.handle(), POLLIN, 0};
        v4l2_buffer buffer = newBuffer();
        if (poll(&ready, 1, 200) <= 0)
            return {};
        if (!device_.control(VIDIOC_DQBUF, &buffer)) {
            require(errno == EAGAIN);
            return {};
        }
        const auto* bytes = static_cast<const unsigned char*>(buffers_.at(buffer.index).get());
        const bool isSpoilt = (buffer.flags & V4L2_BUF_FLAG_ERROR) != 0;
        cv::Mat pixels = pixelsOfCameraFrame({bytes, isSpoilt ? 0 : buffer.bytesused}, mode_, rowBytes_);
        require(device_.control(VIDIOC_QBUF, &buffer));
        return pixels;
    }

private:
    static v4l2_buffer newBuffer() {
        v4l2_buffer buffer{};
        buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        buffer.memory = V4L2_MEMORY_MMAP;
        return buffer;
    }

    void require(bool worked) const {
        if (!worked)
            throw Error("The camera %1 was unplugged or has stopped.", {name_});
    }

    std::string name_;
    CameraMode mode_;
    int rowBytes_;
    V4l2Device device_;
    std::vector<std::shared_ptr<void>> buffers_;
};

} // namespace

int paddedRowBytesOf(const CameraDevice& camera) {
    v4l2_format format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    return V4l2Device(camera.path).control(VIDIOC_G_FMT, &format) ? static_cast<int>(format.fmt.pix.bytesperline) : 0;
}

Connection connectToPaddedCamera(const CameraDevice& camera, const CameraMode& mode) {
    return [padded = std::make_shared<PaddedCamera>(camera, mode)] { return padded->next(); };
}

} // namespace mien
