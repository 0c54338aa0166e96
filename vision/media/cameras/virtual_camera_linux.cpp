#include "vision/media/cameras/virtual_camera.h"

#include "vision/base/error.h"
#include "vision/media/cameras/pipewire_camera.h"
#include "vision/media/cameras/v4l2_device.h"
#include "vision/media/video/video_writer.h"

#include <opencv2/imgproc.hpp>

namespace mien {

struct VirtualCamera::Device {
    explicit Device(const std::string& node) : path(node), file(node) {
        v4l2_capability about{};
        if (!file.control(VIDIOC_QUERYCAP, &about))
            return;
        name = textOf(about.card);
        isLoopback = textOf(about.driver) == "v4l2 loopback";
        // With exclusive_caps, a device offers only capture while a program writes to it, and maybe nothing afterwards.
        const __u32 offered = ownCapabilities(about);
        takesOutput = (offered & V4L2_CAP_VIDEO_OUTPUT) != 0 || (isLoopback && (offered & V4L2_CAP_VIDEO_CAPTURE) == 0);
    }

    [[noreturn]] void failAsTaken() const {
        throw Error("The virtual camera %1 is being fed by another program. Stop that one first.", {name});
    }

    void start(cv::Size wanted) {
        v4l2_format format{};
        format.type = V4L2_BUF_TYPE_VIDEO_OUTPUT;
        v4l2_pix_format& picture = format.fmt.pix;
        picture.width = wanted.width + wanted.width % 2;
        picture.height = wanted.height + wanted.height % 2;
        picture.pixelformat = V4L2_PIX_FMT_YUV420;
        picture.field = V4L2_FIELD_NONE;
        picture.colorspace = V4L2_COLORSPACE_SRGB;
        if (!file.control(VIDIOC_S_FMT, &format))
            errno == EBUSY ? failAsTaken() : fail();
        if (picture.pixelformat != V4L2_PIX_FMT_YUV420 || picture.width % 2 != 0 || picture.height % 2 != 0)
            throw Error("The virtual camera %1 is held in another format. Close the programs that show it.", {name});
        size = cv::Size_<__u32>(picture.width, picture.height);
        // Without this, v4l2loopback 0.12 never offers output again after closing. Later versions may refuse the call.
        file.control(VIDIOC_STREAMON, &format.type);
    }

    [[noreturn]] void fail() const {
        throw Error("The virtual camera %1 can't be written: %2.", {name, lastSystemError()});
    }

    std::string path;
    V4l2Device file;
    std::string name;
    bool isLoopback = false;
    bool takesOutput = false;
    cv::Size size;
};

bool VirtualCamera::isAddress(const std::string& output) {
    return output.starts_with("/dev/video") || output.starts_with("/dev/v4l/") || output.starts_with(pipeWirePrefix);
}

VirtualCamera::VirtualCamera(const std::string& path) {
    if (path.starts_with(pipeWirePrefix)) {
        if (!PipeWireOutput::isAvailable())
            throw Error(
                "PipeWire is not running. On Debian or Ubuntu, install pipewire and wireplumber, and log in again.");
        name_ = path == pipeWirePrefix ? name_ : path.substr(pipeWirePrefix.size());
        node_ = std::make_unique<PipeWireOutput>(name_);
        return;
    }
    device_ = std::make_unique<Device>(path);
    // If no device is free, a busy or forbidden device is kept, since it gives the more helpful error.
    for (int number = 0; path.empty() && number < videoDeviceNumbers && !device_->takesOutput; ++number)
        if (auto device = std::make_unique<Device>("/dev/video" + std::to_string(number));
            device->isLoopback || (device->file.isForbidden() && !device_->isLoopback))
            device_ = std::move(device);

    if (device_->takesOutput)
        name_ = device_->name;
    if (path.empty() && PipeWireOutput::isAvailable())
        node_ = std::make_unique<PipeWireOutput>(name_);
    if (!device_->takesOutput && !node_)
        failForLackOfDevice(path);
    if (!device_->takesOutput)
        device_.reset();
}

void VirtualCamera::failForLackOfDevice(const std::string& path) const {
    if (device_->file.isForbidden())
        failAsForbidden(device_->path);
    if (device_->isLoopback)
        device_->failAsTaken();
    bool isLoaded = std::filesystem::exists("/sys/module/v4l2loopback");
    for (int number = 0; number < videoDeviceNumbers; ++number) {
        const Device other("/dev/video" + std::to_string(number));
        if (other.isLoopback && other.takesOutput)
            throw Error("%1 is not a virtual camera, but %2 is. Send to that one.", {path, other.path});
        isLoaded = isLoaded || other.isLoopback;
    }
    // modprobe does nothing for a module that is loaded already.
    const std::string commands =
        std::string(isLoaded ? "  sudo modprobe -r v4l2loopback\n" : "  sudo apt install v4l2loopback-dkms\n") +
        "  sudo modprobe v4l2loopback exclusive_caps=1 card_label=Mien video_nr=";
    const std::string number = path.substr(path.find_last_not_of("0123456789") + 1);
    const std::string remedy = commands + (device_->file.handle() < 0 && !number.empty() ? number : "10");
    if (isLoaded)
        throw Error(
            "v4l2loopback is loaded, but has no free device. Close the programs that use it, and load it anew:\n%1",
            {remedy});
    if (path.empty())
        throw Error("There is no virtual camera, and PipeWire is not running. On Debian or Ubuntu, make one with:\n%1",
                    {remedy});
    throw Error("%1 is not a virtual camera. On Debian or Ubuntu, make one with:\n%2", {path, remedy});
}

VirtualCamera::~VirtualCamera() = default;

void VirtualCamera::write(const cv::Mat& pixels) {
    if (node_)
        node_->write(pixels);
    if (!device_)
        return;
    if (device_->size.empty())
        device_->start(pixels.size());
    cv::Mat planes;
    cv::cvtColor(fittedInto(device_->size, pixels), planes, cv::COLOR_BGR2YUV_I420);
    if (::write(device_->file.handle(), planes.data, planes.total()) < 0 && errno != EAGAIN && errno != EINTR)
        errno == EBUSY ? device_->failAsTaken() : device_->fail();
}

} // namespace mien
