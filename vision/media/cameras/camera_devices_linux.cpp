#include "vision/media/cameras/camera_devices.h"

#include "vision/media/cameras/pipewire_camera.h"
#include "vision/media/cameras/v4l2_device.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <span>

namespace mien {
namespace {

const std::string idPrefix = "camera:";

bool isReadable(const std::string& format) {
    static const std::set<std::string> formats{"MJPG", "JPEG", "YUYV", "UYVY", "NV12", "NV21", "YU12", "YV12", "411P",
                                               "BGR3", "RGB3", "GREY", "Y16",  "Y10",  "BA81", "GBRG", "S910"};
    return formats.contains(format);
}

std::vector<std::pair<int, int>> sizesOf(const V4l2Device& device, __u32 format) {
    std::vector<std::pair<int, int>> sizes;
    v4l2_frmsizeenum size{};
    size.pixel_format = format;
    for (; device.control(VIDIOC_ENUM_FRAMESIZES, &size) && size.type == V4L2_FRMSIZE_TYPE_DISCRETE; ++size.index)
        sizes.emplace_back(size.discrete.width, size.discrete.height);
    if (!sizes.empty())
        return sizes;

    // A device with a range of sizes, or no list, is asked what it would make of the usual sizes.
    for (const std::pair<int, int>& usual : {std::pair(640, 480), {1280, 720}, {1920, 1080}}) {
        v4l2_format trial{};
        trial.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        trial.fmt.pix.pixelformat = format;
        std::tie(trial.fmt.pix.width, trial.fmt.pix.height) = usual;
        if (device.control(VIDIOC_TRY_FMT, &trial))
            sizes.emplace_back(trial.fmt.pix.width, trial.fmt.pix.height);
    }
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    return sizes;
}

std::set<int> ratesOf(const V4l2Device& device, __u32 format, std::pair<int, int> size) {
    const auto rate = [](const v4l2_fract& time) {
        return static_cast<int>(std::lround(static_cast<double>(time.denominator) / std::max(time.numerator, 1U)));
    };
    std::set<int> rates;
    v4l2_frmivalenum interval{};
    interval.pixel_format = format;
    std::tie(interval.width, interval.height) = size;
    for (; device.control(VIDIOC_ENUM_FRAMEINTERVALS, &interval); ++interval.index) {
        if (interval.type != V4L2_FRMIVAL_TYPE_DISCRETE)
            return {std::min(30, rate(interval.stepwise.min))};
        rates.insert(rate(interval.discrete));
    }
    return rates.empty() ? std::set{30} : rates;
}

/// A media-controller node is one end of a sensor's pipeline, and delivers nothing until the pipeline is set up.
std::optional<Error> libcameraErrorOf(const V4l2Device& device) {
    v4l2_capability about{};
    if (!device.control(VIDIOC_QUERYCAP, &about) || (ownCapabilities(about) & V4L2_CAP_IO_MC) == 0)
        return std::nullopt;
    return Error("The camera %1 works only through libcamera, and PipeWire doesn't offer it. On Debian or Ubuntu, "
                 "install pipewire-libcamera and wireplumber, and log in again.",
                 {textOf(about.card)}, Error::Need::AnotherSource);
}

/// Adds the port to the names of cameras of one model, and a number to nodes that also share the port.
void disambiguateCameras(std::vector<CameraDevice>& cameras) {
    const std::vector<CameraDevice> plain = cameras;
    for (std::size_t index = 0; index < cameras.size(); ++index) {
        CameraDevice& camera = cameras[index];
        const auto earlier = std::ranges::count(std::span(plain).first(index), camera.id, &CameraDevice::id);
        if (earlier > 0)
            camera.id += " #" + std::to_string(earlier + 1);
        if (std::ranges::count(plain, camera.name, &CameraDevice::name) > 1)
            camera.name += " (" + camera.id.substr(camera.id.rfind('@') + 1) + ')';
    }
}

std::optional<CameraDevice> describe(const V4l2Device& device, const std::string& path) {
    v4l2_capability about{};
    if (!device.control(VIDIOC_QUERYCAP, &about) ||
        (ownCapabilities(about) & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_IO_MC)) != V4L2_CAP_VIDEO_CAPTURE)
        return std::nullopt;

    CameraDevice camera{path, textOf(about.card), {}, {}};
    v4l2_fmtdesc format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    for (; device.control(VIDIOC_ENUM_FMT, &format); ++format.index) {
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

[[noreturn]] void failAsBusy(const std::string& name) {
    throw Error("The camera %1 is in use. Close the other program, such as a video call or a browser tab.", {name});
}

[[noreturn]] void failAsAbsent(const std::string& name) {
    throw Error("The camera %1 is not connected. Plug it in, or choose another.", {name});
}

/// Without the raw nodes of a sensor's pipeline.
std::vector<PipeWireNode> pipeWireNodes() {
    std::vector<PipeWireNode> nodes = pipeWireIo() ? pipeWireIo()->listNodes() : std::vector<PipeWireNode>();
    std::erase_if(nodes, [](const PipeWireNode& node) {
        return node.origin.starts_with("v4l2:/dev/video") && libcameraErrorOf(V4l2Device(node.origin.substr(5)));
    });
    return nodes;
}

std::optional<PipeWireNode> firstLibcameraNode() {
    for (PipeWireNode& node : pipeWireNodes())
        if (node.origin.starts_with("libcamera:"))
            return std::move(node);
    return std::nullopt;
}

CameraDevice findById(const std::string& id) {
    const std::vector<CameraDevice> cameras = listCameras();
    if (const CameraDevice* camera = cameraWithId(cameras, id))
        return *camera;
    for (const CameraDevice& camera : cameras)
        if (V4l2Device(camera.path).isForbidden())
            failAsForbidden(camera.path);
    failAsAbsent(id.substr(idPrefix.size(), id.rfind('@') - idPrefix.size()));
}

} // namespace

std::vector<CameraDevice> listCameras() {
    std::vector<CameraDevice> cameras;
    for (int number = 0; number < videoDeviceNumbers; ++number) {
        const std::string path = "/dev/video" + std::to_string(number);
        const V4l2Device device(path);
        if (device.isForbidden())
            cameras.push_back({path, path, path, {}});
        else if (std::optional<CameraDevice> camera = describe(device, path))
            cameras.push_back(std::move(*camera));
    }
    addPipeWireCameras(cameras, pipeWireNodes());
    disambiguateCameras(cameras);
    return cameras;
}

std::optional<Error> unlistedCameraError() {
    for (int number = 0; number < videoDeviceNumbers; ++number)
        if (std::optional<Error> reason = libcameraErrorOf(V4l2Device("/dev/video" + std::to_string(number))))
            return firstLibcameraNode() ? std::nullopt : reason;
    return std::nullopt;
}

std::string cameraFolder() {
    return "/dev";
}

bool isCameraAddress(const std::string& address) {
    std::error_code error;
    if (std::filesystem::exists(address, error))
        return std::filesystem::is_character_file(address, error);
    return isIndex(address) || address.starts_with(idPrefix) || address.starts_with(pipeWirePrefix) ||
           address.starts_with("/dev/video") || address.starts_with("/dev/v4l/");
}

CameraDevice findCamera(const std::string& address) {
    if (address.starts_with(idPrefix))
        return findById(address);
    if (address.starts_with(pipeWirePrefix)) {
        for (const CameraDevice& listed : listCameras())
            if (listed.path == address)
                return listed;
        failAsAbsent(address);
    }
    const std::string path = isIndex(address) ? "/dev/video" + address : address;
    const V4l2Device device(path);
    if (device.isForbidden())
        failAsForbidden(path);
    if (device.error() == EBUSY)
        failAsBusy(path);
    if (device.error() != 0)
        failAsAbsent(path);
    if (const std::optional<Error> reason = libcameraErrorOf(device)) {
        // Whoever asks for a laptop's camera 0 means the one that this raw node belongs to.
        const std::optional<PipeWireNode> node = address == "0" ? firstLibcameraNode() : std::nullopt;
        return node ? findCamera(std::string(pipeWirePrefix) + node->name) : throw Error(*reason);
    }
    for (const CameraDevice& listed : listCameras())
        if (std::error_code error; listed.path == path || std::filesystem::equivalent(listed.path, path, error))
            return listed;
    std::optional<CameraDevice> camera = describe(device, path);
    if (!camera)
        throw Error("%1 is not a camera. \"mien cameras\" lists those that there are.", {path});
    return std::move(*camera);
}

void requireIdle(const CameraDevice& camera) {
    // Requesting zero buffers changes nothing, but fails with EBUSY if another program owns the buffers.
    v4l2_requestbuffers none{};
    none.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    none.memory = V4L2_MEMORY_MMAP;
    const V4l2Device device(camera.path);
    if (!device.control(VIDIOC_REQBUFS, &none) && errno == EBUSY)
        failAsBusy(camera.name);
}

} // namespace mien
