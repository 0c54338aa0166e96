#include "vision/media/cameras/pipewire_camera.h"

#include "vision/base/locations.h"
#include "vision/base/log.h"
#include "vision/media/cameras/camera_pixels.h"
#include "vision/media/video/video_writer.h"

#include <opencv2/imgproc.hpp>

#include <dlfcn.h>

#include <regex>

namespace mien {
namespace {

using namespace std::chrono_literals;

cv::Mat pixelsOfPipeWireFrame(const PipeWireFrame& frame) {
    // GStreamer may not say that it pads its rows to four bytes.
    const int least = rowBytesOf(frame.mode);
    cv::Mat pixels = pixelsOfCameraFrame(frame.bytes, frame.mode,
                                         frame.rowBytes >= least ? frame.rowBytes : cv::alignSize(least, 4));
    if (pixels.empty())
        return {};
    if (pixels.channels() == 1)
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
    return upright(std::move(pixels), frame.orientation);
}

/// OpenCV 4.6 converts to 4:2:0 only.
cv::Mat yuyvOf(const cv::Mat& pixels) {
    cv::Mat planes;
    cv::cvtColor(pixels, planes, cv::COLOR_BGR2YUV_I420);
    const cv::Size half = pixels.size() / 2;
    cv::Mat chroma;
    cv::merge(std::vector{cv::Mat(half, CV_8U, planes.ptr(pixels.rows)),
                          cv::Mat(half, CV_8U, planes.ptr(pixels.rows) + half.area())},
              chroma);
    cv::resize(chroma.reshape(1), chroma, pixels.size(), 0, 0, cv::INTER_NEAREST);
    cv::Mat packed;
    cv::merge(std::vector{planes.rowRange(0, pixels.rows), chroma}, packed);
    return packed;
}

} // namespace

const PipeWireIo* pipeWireIo() {
    static const PipeWireIo* const table = [] {
        void* const plugin = dlopen((pluginFolder() / "pipewire.so").c_str(), RTLD_NOW);
        if (!plugin)
            logEvent("pipewire", "its library can't be loaded");
        return static_cast<const PipeWireIo*>(plugin ? dlsym(plugin, "mienPipeWireIo") : nullptr);
    }();
    return table;
}

void addPipeWireCameras(std::vector<CameraDevice>& cameras, const std::vector<PipeWireNode>& nodes) {
    // libcamera's id of a USB camera ends in its vendor and product. V4L2 has all of those.
    static const std::regex overUsb("libcamera:.*-[0-9a-f]{4}:[0-9a-f]{4}");
    const auto isUsb = [](const CameraDevice& camera) { return camera.id.find("@usb-") != std::string::npos; };
    const bool hasUsb = std::ranges::any_of(cameras, isUsb) || std::ranges::any_of(nodes, [](const PipeWireNode& node) {
                            return node.origin.starts_with("v4l2:") && node.name.find("usb") != std::string::npos;
                        });
    for (const PipeWireNode& node : nodes) {
        const auto same = std::ranges::find_if(
            cameras, [&](const CameraDevice& camera) { return node.origin == "v4l2:" + camera.path; });
        if (node.isOwn || (same != cameras.end() && !same->modes.empty()) ||
            (hasUsb && std::regex_match(node.origin.substr(0, 400), overUsb)))
            continue;
        const std::string path = std::string(pipeWirePrefix) + node.name;
        std::string bus = path;
        std::ranges::replace(bus, '@', '_');
        CameraDevice camera{path, node.description, "camera:" + node.description + '@' + bus, node.modes};
        rankModes(camera.modes);
        (same == cameras.end() ? cameras.emplace_back() : *same) = std::move(camera);
    }
}

Connection connectToPipeWireCamera(const CameraDevice& camera, const std::vector<CameraMode>& modes,
                                   const std::stop_token& stop) {
    const PipeWireIo* io = pipeWireIo();
    for (const PipeWireNode& node : io ? io->listNodes() : std::vector<PipeWireNode>()) {
        if (camera.path.substr(pipeWirePrefix.size()) != node.name)
            continue;
        // Offered all modes at once, a camera takes its own favourite. But one that another program runs has only that
        // mode.
        for (const std::size_t count : {std::min<std::size_t>(modes.size(), 1), modes.size()}) {
            const std::shared_ptr<PipeWireReader> reader = io->read(node, std::span(modes).first(count));
            for (const auto end = Clock::now() + 4s;
                 reader && !reader->isLost() && !stop.stop_requested() && Clock::now() < end;) {
                std::optional<PipeWireFrame> first = reader->read(200ms);
                if (!first)
                    continue;
                logEvent("camera", "a PipeWire camera started in " + first->mode.text());
                return [reader, first, name = camera.name]() mutable {
                    const std::optional<PipeWireFrame> frame = first ? std::exchange(first, {}) : reader->read(200ms);
                    if (!frame && reader->isLost())
                        throw Error("The camera %1 was unplugged or has stopped.", {name});
                    return frame ? pixelsOfPipeWireFrame(*frame) : cv::Mat();
                };
            }
        }
    }
    throw Error("PipeWire gives no pictures from the camera %1. Close any other program that uses it, and check that "
                "WirePlumber is running.",
                {camera.name});
}

void PipeWireOutput::write(const cv::Mat& pixels) {
    if (size_.empty())
        size_ = {pixels.cols + pixels.cols % 2, pixels.rows + pixels.rows % 2};
    if ((!writer_ || writer_->isLost()) && Clock::now() >= nextTry_) {
        writer_.reset();
        writer_ = pipeWireIo()->offer(name_, {size_.width, size_.height, 30, "YUYV"});
        nextTry_ = Clock::now() + 500ms;
    }
    if (!writer_)
        return;
    const cv::Mat packed = yuyvOf(fittedInto(size_, pixels));
    writer_->write({packed.data, packed.total() * packed.elemSize()});
}

} // namespace mien
