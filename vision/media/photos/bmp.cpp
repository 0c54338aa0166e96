#include "vision/media/photos/decoders.h"
#include "vision/media/photos/photo_format.h"

#include "vision/media/opencv_io.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <fstream>

namespace mien {

StoredPhoto decodeBmp(const PhotoFile& file) {
    // OpenCV has no call that reads only the header.
    std::ifstream stream(file.path, std::ios::binary);
    const std::string head = headOf(stream, 34);
    if (head.size() < 34)
        file.failAsCutShort();
    const auto number = [&](int offset, int count) {
        std::uint32_t value = 0;
        while (count-- > 0)
            value = value << 8 | static_cast<unsigned char>(head[offset + count]);
        return std::abs(std::int64_t{static_cast<std::int32_t>(value)}); // rows that run downwards count negative
    };
    const bool isOldKind = number(14, 4) == 12;
    file.requireSize(number(18, isOldKind ? 2 : 4), isOldKind ? number(20, 2) : number(22, 4));
    constexpr int lastKnownCompression = 3;
    if (!isOldKind && number(30, 4) > lastKnownCompression)
        file.failAsUnsupported("BMP with compression " + std::to_string(number(30, 4)));

    cv::Mat pixels = openCvIo().read(file.path, cv::IMREAD_UNCHANGED);
    if (pixels.empty() && !isOldKind && number(28, 2) == 16)
        file.failAsUnsupported("this kind of 16-bit BMP");
    if (pixels.empty())
        file.failAsDamaged("its pixels don't decode");
    if (pixels.channels() == 1)
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
    if (pixels.channels() == 4 && cv::sum(pixels)[3] == 0) // the fourth byte is only padding
        cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
    return {pixels};
}

} // namespace mien
