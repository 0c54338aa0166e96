#include "vision/sources/camera_devices.h"

#include "vision/error.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <set>

namespace mien {
namespace {

const std::string idPrefix = "camera:";
constexpr int deviceNumbers = 128;

class Device {
public:
    explicit Device(const std::string& path)
        : handle_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)), error_(handle_ < 0 ? errno : 0) {}
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() {
        if (handle_ >= 0)
            close(handle_);
    }

    int error() const { return error_; }
    bool isForbidden() const { return error_ == EACCES || error_ == EPERM; }
    bool ask(unsigned long request, void* answer) const { return ioctl(handle_, request, answer) == 0; }

private:
    int handle_;
    int error_;
};

template <std::size_t Size>
std::string textOf(const __u8 (&bytes)[Size]) {
    std::string text(bytes, std::find(bytes, bytes + Size, 0));
    return text.erase(text.find_last_not_of(' ') + 1);
}

/// The formats that OpenCV's V4L2 back end reads.
bool isReadable(const std::string& format) {
    static const std::set<std::string> formats{"MJPG", "JPEG", "YUYV", "UYVY", "NV12", "NV21", "YU12", "YV12", "411P",
                                               "BGR3", "RGB3", "GREY", "Y16",  "Y10",  "BA81", "GBRG", "S910"};
    return formats.contains(format);
}

std::vector<std::pair<int, int>> sizesOf(const Device& device, __u32 format) {
    std::vector<std::pair<int, int>> sizes;
    v4l2_frmsizeenum size{};
    size.pixel_format = format;
    for (; device.ask(VIDIOC_ENUM_FRAMESIZES, &size) && size.type == V4L2_FRMSIZE_TYPE_DISCRETE; ++size.index)
        sizes.emplace_back(size.discrete.width, size.discrete.height);
    if (!sizes.empty())
        return sizes;

    // A device with a range of sizes, or no list, says what it would make of the usual ones.
    for (const std::pair<int, int>& usual : {std::pair(640, 480), {1280, 720}, {1920, 1080}}) {
        v4l2_format trial{};
        trial.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        trial.fmt.pix.pixelformat = format;
        std::tie(trial.fmt.pix.width, trial.fmt.pix.height) = usual;
        if (device.ask(VIDIOC_TRY_FMT, &trial))
            sizes.emplace_back(trial.fmt.pix.width, trial.fmt.pix.height);
    }
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

std::set<int> ratesOf(const Device& device, __u32 format, std::pair<int, int> size) {
    const auto rate = [](const v4l2_fract& time) {
        return static_cast<int>(std::lround(static_cast<double>(time.denominator) / std::max(time.numerator, 1U)));
    };
    std::set<int> rates;
    v4l2_frmivalenum interval{};
    interval.pixel_format = format;
    std::tie(interval.width, interval.height) = size;
    for (; device.ask(VIDIOC_ENUM_FRAMEINTERVALS, &interval); ++interval.index) {
        if (interval.type != V4L2_FRMIVAL_TYPE_DISCRETE)
            return {std::min(30, rate(interval.stepwise.min))};
        rates.insert(rate(interval.discrete));
    }
    return rates.empty() ? std::set{30} : rates;
}

std::optional<CameraDevice> describe(const Device& device, const std::string& path) {
    v4l2_capability about{};
    if (!device.ask(VIDIOC_QUERYCAP, &about))
        return std::nullopt;
    // `capabilities` covers the whole piece of hardware, so its metadata node claims video capture there too.
    const __u32 own = (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
    if ((own & V4L2_CAP_VIDEO_CAPTURE) == 0)
        return std::nullopt;

    CameraDevice camera{path, textOf(about.card), {}, {}};
    v4l2_fmtdesc format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    for (; device.ask(VIDIOC_ENUM_FMT, &format); ++format.index) {
        const std::string name = textOf(reinterpret_cast<const __u8(&)[4]>(format.pixelformat));
        if (isReadable(name))
            for (const std::pair<int, int>& size : sizesOf(device, format.pixelformat))
                for (const int rate : ratesOf(device, format.pixelformat, size))
                    camera.modes.push_back({size.first, size.second, rate, name});
    }
    rankModes(camera.modes);
    // A laptop's infrared sensor often has the same name and bus as its colour one.
    if (!camera.modes.empty() && std::ranges::all_of(camera.modes, &CameraMode::isMonochrome))
        camera.name += " (mono)";
    camera.id = idPrefix + camera.name + '@' + textOf(about.bus_info);
    return camera;
}

bool isIndex(const std::string& address) {
    return !address.empty() && address.size() <= 3 && address.find_first_not_of("0123456789") == std::string::npos;
}

[[noreturn]] void failAsForbidden(const std::string& path) {
    throw Error("You have no permission to use the camera %1. Join the \"video\" group with \"sudo usermod -aG video "
                "$USER\", then log in again.",
                {path});
}

[[noreturn]] void failAsBusy(const std::string& name) {
    throw Error("The camera %1 is in use. Close the other program, such as a video call or a browser tab.", {name});
}

[[noreturn]] void failAsAbsent(const std::string& name) {
    throw Error("The camera %1 is not connected. Plug it in, or choose another.", {name});
}

CameraDevice findById(const std::string& id) {
    const std::string name = id.substr(idPrefix.size(), id.rfind('@') - idPrefix.size());
    const std::vector<CameraDevice> cameras = listCameras();
    if (const CameraDevice* camera = cameraWithId(cameras, id))
        return *camera;
    for (const CameraDevice& camera : cameras)
        if (Device(camera.path).isForbidden())
            failAsForbidden(camera.path);
    failAsAbsent(name);
}

} // namespace

std::vector<CameraDevice> listCameras() {
    std::vector<CameraDevice> cameras;
    for (int number = 0; number < deviceNumbers; ++number) {
        const std::string path = "/dev/video" + std::to_string(number);
        const Device device(path);
        if (device.isForbidden())
            cameras.push_back({path, path, path, {}});
        else if (std::optional<CameraDevice> camera = describe(device, path))
            cameras.push_back(std::move(*camera));
    }
    return cameras;
}

std::string cameraFolder() {
    return "/dev";
}

bool isCameraAddress(const std::string& address) {
    std::error_code error;
    if (std::filesystem::exists(address, error))
        return std::filesystem::is_character_file(address, error);
    return isIndex(address) || address.starts_with(idPrefix) || address.starts_with("/dev/video") ||
           address.starts_with("/dev/v4l/");
}

CameraDevice findCamera(const std::string& address) {
    if (address.starts_with(idPrefix))
        return findById(address);
    const std::string path = isIndex(address) ? "/dev/video" + address : address;
    const Device device(path);
    if (device.isForbidden())
        failAsForbidden(path);
    if (device.error() == EBUSY)
        failAsBusy(path);
    if (device.error() != 0)
        failAsAbsent(path);
    std::optional<CameraDevice> camera = describe(device, path);
    if (!camera)
        throw Error("%1 is not a camera. \"mien cameras\" lists those that there are.", {path});
    return std::move(*camera);
}

void requireIdle(const CameraDevice& camera) {
    // Asking for no buffers changes nothing, but only their owner may.
    v4l2_requestbuffers none{};
    none.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    none.memory = V4L2_MEMORY_MMAP;
    const Device device(camera.path);
    if (!device.ask(VIDIOC_REQBUFS, &none) && errno == EBUSY)
        failAsBusy(camera.name);
}

} // namespace mien
