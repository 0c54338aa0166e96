#include "vision/media/cameras/mjpeg.h"

#include "vision/base/limits.h"

#include <turbojpeg.h>

#include <memory>
#include <string_view>

namespace mien {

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
