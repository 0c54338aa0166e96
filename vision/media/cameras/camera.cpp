#include "vision/media/live_source.h"

#include "vision/base/log.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/cameras/camera_pixels.h"
#include "vision/media/cameras/padded_camera.h"
#include "vision/media/cameras/pipewire_camera.h"
#include "vision/media/opencv_io.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <set>

namespace mien {
namespace {

/// The modes that match `wanted`, which may omit the rate or the format, best first. All modes if `wanted` is empty.
std::vector<CameraMode> modesToTry(const CameraDevice& camera, const std::string& wanted) {
    std::vector<CameraMode> modes = camera.modes;
    std::erase_if(modes, [&](const CameraMode& mode) {
        const std::string text = mode.text() + ' ';
        return !wanted.empty() && !text.starts_with(wanted + '@') && !text.starts_with(wanted + ' ');
    });
    if (modes.empty() && !wanted.empty())
        throw Error("The camera %1 has no mode %2. \"mien cameras\" lists its modes.", {camera.name, wanted});
    return modes;
}

/// Finds the same camera for each reconnection, on whatever port.
struct CameraFinder {
    std::string wanted;
    std::set<std::string> others = {}; ///< ids seen together with the wanted camera, which can't be that camera

    CameraDevice find() {
        std::vector<CameraDevice> cameras = listCameras();
        std::erase_if(cameras, [this](const CameraDevice& camera) { return others.contains(camera.id); });
        const CameraDevice* again = cameraWithId(cameras, wanted);
        CameraDevice camera = findCamera(again ? again->id : wanted);
        if (others.contains(camera.id))
            throw Error("The camera %1 is not connected. Plug it in, or choose another.", {camera.name});
        wanted = camera.id;
        for (const CameraDevice& other : cameras)
            if (other.id != wanted)
                others.insert(other.id);
        return camera;
    }
};

class Capture {
public:
    Capture(const CameraDevice& camera, const std::string& wantedMode) : name_(camera.name) {
        const std::vector<CameraMode> modes = modesToTry(camera, wantedMode);
        requireIdle(camera);
        if (!capture_->open(camera.path) || !choose(modes))
            throw Error("The camera %1 can't be started in a mode that Mien reads. Unplug it and plug it in again, or "
                        "choose another mode.",
                        {name_});
        logEvent("camera", camera.path + " started in " + mode_.text());
        if (rowBytesOf(mode_) > 0 && paddedRowBytesOf(camera) > rowBytesOf(mode_)) {
            capture_->release();
            padded_ = connectToPaddedCamera(camera, mode_);
        } else if (!isDecodedByOpenCv()) {
            // OpenCV would repeat the last picture for a corrupt JPEG, cut 16 bits to their top 8, and swap red and
            // blue in some formats.
            capture_->set(cv::CAP_PROP_CONVERT_RGB, 0);
        }
    }

    cv::Mat next() {
        const cv::Mat pixels = padded_ ? padded_() : nextFromOpenCv();
        if (pixels.empty() || isUnlit(pixels))
            return {};
        return mode_.isMonochrome() ? fromMonochrome(pixels) : pixels;
    }

private:
    bool isDecodedByOpenCv() const { return mode_.format == "S910"; }

    cv::Mat nextFromOpenCv() {
        try {
            if (!capture_->grab(std::chrono::milliseconds(200)))
                return {};
        } catch (const cv::Exception&) {
            throw Error("The camera %1 was unplugged or has stopped.", {name_});
        }
        try {
            cv::Mat raw;
            if (!capture_->retrieve(raw) || raw.empty())
                return {};
            if (isDecodedByOpenCv()) {
                if (CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 10) // whose Bayer code gives RGB
                    cv::cvtColor(raw, raw, cv::COLOR_RGB2BGR);
                return raw;
            }
            return pixelsOfCameraFrame({raw.ptr(), raw.total() * raw.elemSize()}, mode_, rowBytesOf(mode_));
        } catch (const cv::Exception&) {
            return {}; // an empty or corrupt frame
        }
    }

    /// Sets a mode and returns the rate that the driver then reports, or 0 if it kept another size or format.
    double apply(const CameraMode& mode) {
        const std::string code = mode.format + "  ";
        const std::array<std::pair<int, int>, 3> settings{
            {{cv::CAP_PROP_FOURCC, code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24},
             {cv::CAP_PROP_FRAME_WIDTH, mode.width},
             {cv::CAP_PROP_FRAME_HEIGHT, mode.height}}};
        for (const auto& [property, value] : settings)
            capture_->set(property, value);
        capture_->set(cv::CAP_PROP_FPS, mode.fps);
        mode_ = mode;
        for (const auto& [property, value] : settings)
            if (cvRound(capture_->get(property)) != value)
                return 0;
        const double rate = capture_->get(cv::CAP_PROP_FPS);
        return rate > 0 ? rate : mode.fps;
    }

    /// `set` may succeed and do nothing, so this takes the first mode that the driver confirms, or else the fastest.
    bool choose(const std::vector<CameraMode>& modes) {
        const CameraMode* fastest = nullptr;
        double fastestRate = 0;
        for (const CameraMode& mode : modes) {
            const double rate = apply(mode);
            if (rate > 0 && rate >= mode.fps - 1)
                return true;
            if (rate > fastestRate)
                std::tie(fastest, fastestRate) = std::pair(&mode, rate);
        }
        return fastest && apply(*fastest) > 0;
    }

    /// An infrared camera lights only every other frame. When a room goes dark, this costs one frame.
    bool isUnlit(const cv::Mat& raw) {
        cv::Mat samples;
        cv::resize(raw, samples, {32, 24}, 0, 0, cv::INTER_NEAREST);
        const double brightness = cv::norm(samples, cv::NORM_L1);
        return brightness < std::exchange(lastBrightness_, brightness) / 3;
    }

    cv::Mat fromMonochrome(const cv::Mat& raw) {
        cv::Mat grey = raw;
        if (raw.depth() == CV_16U) {
            // Sensors fill anything from 10 to 16 of the bits. The peak sinks slowly, so the picture doesn't flicker.
            peak_ = std::max({cv::norm(raw, cv::NORM_INF), 0.98 * peak_, 255.0});
            raw.convertTo(grey, CV_8U, 255 / peak_);
        }
        cv::Mat pixels;
        cv::cvtColor(grey, pixels, cv::COLOR_GRAY2BGR);
        return pixels;
    }

    std::string name_;
    std::unique_ptr<OpenCvCamera> capture_ = openCvIo().makeCamera();
    Connection padded_;
    CameraMode mode_;
    double lastBrightness_ = 0;
    double peak_ = 0;
};

} // namespace

std::unique_ptr<Source> openCamera(const std::string& address, const SourceOptions& options) {
    SourceInfo info{SourceKind::Camera, address, 0, address};
    try {
        const CameraDevice camera = findCamera(address);
        info.name = camera.name;
        info.cameraId = camera.id;
    } catch (const Error&) {
        if (!options.waitForLiveSource)
            throw;
    }
    return std::make_unique<LiveSource>(
        info,
        [finder = CameraFinder{address}, mode = options.cameraMode](const std::stop_token& stop) mutable -> Connection {
            const CameraDevice camera = finder.find();
            if (camera.path.starts_with(pipeWirePrefix))
                return connectToPipeWireCamera(camera, modesToTry(camera, mode), stop);
            return [capture = std::make_shared<Capture>(camera, mode)] { return capture->next(); };
        },
        options);
}

} // namespace mien
