#include "vision/media/cameras/camera_pixels.h"

#include "vision/base/limits.h"

#include <opencv2/imgproc.hpp>
#include <turbojpeg.h>

#include <map>
#include <memory>

namespace mien {
namespace {

constexpr int noConversion = -1;

struct CameraLayout {
    int type;       ///< of the first plane
    int conversion; ///< OpenCV's, to BGR
    /// The planes after the first, and their subsampling factors.
    int chromaPlanes = 0;
    cv::Size chromaStep = {1, 1};
};

const CameraLayout* cameraLayoutOf(const CameraMode& mode) {
    // OpenCV names a Bayer pattern after its second row and column.
    static const std::map<std::string, CameraLayout> layouts{{"YUYV", {CV_8UC2, cv::COLOR_YUV2BGR_YUYV}},
                                                             {"UYVY", {CV_8UC2, cv::COLOR_YUV2BGR_UYVY}},
                                                             {"NV12", {CV_8U, cv::COLOR_YUV2BGR_NV12, 1, {1, 2}}},
                                                             {"NV21", {CV_8U, cv::COLOR_YUV2BGR_NV21, 1, {1, 2}}},
                                                             {"YU12", {CV_8U, cv::COLOR_YUV2BGR_I420, 2, {2, 2}}},
                                                             {"YV12", {CV_8U, cv::COLOR_YUV2BGR_YV12, 2, {2, 2}}},
                                                             {"411P", {CV_8U, cv::COLOR_YUV2BGR_I420, 2, {4, 1}}},
                                                             {"BGR3", {CV_8UC3, noConversion}},
                                                             {"RGB3", {CV_8UC3, cv::COLOR_RGB2BGR}},
                                                             {"XR24", {CV_8UC4, cv::COLOR_BGRA2BGR}},
                                                             {"AR24", {CV_8UC4, cv::COLOR_BGRA2BGR}},
                                                             {"XB24", {CV_8UC4, cv::COLOR_RGBA2BGR}},
                                                             {"AB24", {CV_8UC4, cv::COLOR_RGBA2BGR}},
                                                             {"BA81", {CV_8U, cv::COLOR_BayerRG2BGR}},
                                                             {"GBRG", {CV_8U, cv::COLOR_BayerGR2BGR}},
                                                             {"GREY", {CV_8U, noConversion}},
                                                             {"Y10", {CV_16U, noConversion}},
                                                             {"Y16", {CV_16U, noConversion}}};
    const auto found = layouts.find(mode.format);
    return found == layouts.end() ? nullptr : &found->second;
}

} // namespace

int rowBytesOf(const CameraMode& mode) {
    const CameraLayout* layout = cameraLayoutOf(mode);
    return layout ? mode.width * static_cast<int>(CV_ELEM_SIZE(layout->type)) : 0;
}

cv::Mat pixelsOfCameraFrame(std::span<const unsigned char> frame, const CameraMode& mode, int rowBytes) {
    const CameraLayout* layout = cameraLayoutOf(mode);
    if (!layout)
        return decodeMjpeg(frame);
    const std::size_t firstBytes = std::size_t{1} * rowBytes * mode.height;
    const std::size_t chromaBytes = firstBytes / layout->chromaStep.area();
    if (frame.size() < firstBytes + layout->chromaPlanes * chromaBytes)
        return {};

    auto* bytes = const_cast<unsigned char*>(frame.data());
    cv::Mat stored(mode.height, mode.width, layout->type, bytes, rowBytes);
    if (layout->chromaPlanes > 0) {
        // OpenCV takes 4:2:0 planes in one unpadded block.
        cv::Mat planes(mode.height * 3 / 2, mode.width, CV_8U);
        stored.copyTo(planes.rowRange(0, mode.height));
        const cv::Size wanted(mode.width / layout->chromaPlanes, mode.height / 2);
        for (int plane = 0; plane < layout->chromaPlanes; ++plane) {
            const cv::Mat chroma(mode.height / layout->chromaStep.height, mode.width / layout->chromaStep.width, CV_8U,
                                 bytes + firstBytes + plane * chromaBytes, rowBytes / layout->chromaStep.width);
            cv::Mat place(wanted, CV_8U, planes.ptr(mode.height) + std::ptrdiff_t{plane} * wanted.area());
            cv::resize(chroma, place, wanted);
        }
        stored = planes;
    }
    if (layout->conversion == noConversion)
        return stored.clone();
    cv::Mat pixels;
    cv::cvtColor(stored, pixels, layout->conversion);
    return pixels;
}

cv::Mat decodeMjpeg(std::span<const unsigned char> frame) {
    // A frame that the bus cut short lacks its end marker, and would decode with a grey bottom.
    const std::size_t end =
        std::string_view(reinterpret_cast<const char*>(frame.data()), frame.size()).rfind("\xFF\xD9");
    const std::unique_ptr<void, int (*)(void*)> decoder(tjInitDecompress(), tjDestroy);
    if (end == std::string_view::npos || !decoder)
        return {};
    int width = 0;
    int height = 0;
    int unused = 0;
    tjDecompressHeader3(decoder.get(), frame.data(), end + 2, &width, &height, &unused, &unused);
    if (width <= 0 || height <= 0 || std::int64_t{width} * height > limits::videoPixels)
        return {};

    // Many cameras put stray bytes into good frames. TurboJPEG's status doesn't tell those from a real failure, so a
    // sentinel shows whether decoding reached the last pixel.
    const cv::Vec3b unreached(1, 254, 3);
    cv::Mat pixels(height, width, CV_8UC3);
    auto& last = pixels.at<cv::Vec3b>(height - 1, width - 1);
    last = unreached;
    const int status = tjDecompress2(decoder.get(), frame.data(), end + 2, pixels.data, width, 0, height, TJPF_BGR,
                                     TJFLAG_FASTUPSAMPLE);
    return status == 0 || last != unreached ? pixels : cv::Mat();
}

} // namespace mien
