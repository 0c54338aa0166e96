#include "tests/support/camera_formats.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <map>

namespace mien::test {
namespace {

/// One plane's repeating tile, a string for each row, and how many pixels the tile stands for. Lower case is grey: "g"
/// in a byte, and "l" and "h" as the halves of 10 bits.
struct TiledPlane {
    std::vector<std::string> tile;
    cv::Size pixels;
};

const std::map<__u32, std::vector<TiledPlane>> tiledFormats{
    {V4L2_PIX_FMT_YUYV, {{{"YUYV"}, {2, 1}}}},
    {V4L2_PIX_FMT_UYVY, {{{"UYVY"}, {2, 1}}}},
    {V4L2_PIX_FMT_NV12, {{{"Y"}, {1, 1}}, {{"UV"}, {2, 2}}}},
    {V4L2_PIX_FMT_NV21, {{{"Y"}, {1, 1}}, {{"VU"}, {2, 2}}}},
    {V4L2_PIX_FMT_YUV420, {{{"Y"}, {1, 1}}, {{"U"}, {2, 2}}, {{"V"}, {2, 2}}}},
    {V4L2_PIX_FMT_YVU420, {{{"Y"}, {1, 1}}, {{"V"}, {2, 2}}, {{"U"}, {2, 2}}}},
    {V4L2_PIX_FMT_YUV411P, {{{"Y"}, {1, 1}}, {{"U"}, {4, 1}}, {{"V"}, {4, 1}}}},
    {V4L2_PIX_FMT_BGR24, {{{"BGR"}, {1, 1}}}},
    {V4L2_PIX_FMT_RGB24, {{{"RGB"}, {1, 1}}}},
    {V4L2_PIX_FMT_SBGGR8, {{{"BG", "GR"}, {2, 2}}}},
    {V4L2_PIX_FMT_SN9C10X, {{{"BG", "GR"}, {2, 2}}}},
    {V4L2_PIX_FMT_SGBRG8, {{{"GB", "RG"}, {2, 2}}}},
    {V4L2_PIX_FMT_GREY, {{{"g"}, {1, 1}}}},
    {V4L2_PIX_FMT_Y10, {{{"lh"}, {1, 1}}}},
    {V4L2_PIX_FMT_Y16, {{{"lh"}, {1, 1}}}}};

unsigned char sampleOf(const cv::Vec3b& pixel, char kind) {
    const int b = pixel[0];
    const int g = pixel[1];
    const int r = pixel[2];
    const int grey = (77 * r + 150 * g + 29 * b + 128) >> 8;
    switch (kind) {
    case 'Y':
        return 16 + ((66 * r + 129 * g + 25 * b + 128) >> 8);
    case 'U':
        return 128 + ((-38 * r - 74 * g + 112 * b + 128) >> 8);
    case 'V':
        return 128 + ((112 * r - 94 * g - 18 * b + 128) >> 8);
    case 'g':
        return grey;
    case 'l':
        return grey << 2;
    case 'h':
        return grey >> 6;
    default:
        return pixel[kind == 'B' ? 0 : kind == 'G' ? 1 : 2];
    }
}

int bytesOfRow(const TiledPlane& plane, int pixels) {
    return pixels / plane.pixels.width * static_cast<int>(plane.tile[0].size());
}

} // namespace

__u32 bytesPerLineOf(const FakeCamera::Mode& mode) {
    return tiledFormats.contains(mode.format) && mode.format != V4L2_PIX_FMT_SN9C10X
               ? bytesOfRow(tiledFormats.at(mode.format)[0], mode.size.width + mode.paddingPixels)
               : 0;
}

std::vector<unsigned char> frameOf(const cv::Mat& picture, const FakeCamera::Mode& mode) {
    cv::Mat_<cv::Vec3b> pixels;
    cv::resize(picture, pixels, mode.size, 0, 0, cv::INTER_AREA);
    std::vector<unsigned char> bytes;
    if (!tiledFormats.contains(mode.format)) {
        cv::imencode(".jpg", pixels, bytes);
        return bytes;
    }
    for (const TiledPlane& plane : tiledFormats.at(mode.format)) {
        const int width = static_cast<int>(plane.tile[0].size());
        const int height = static_cast<int>(plane.tile.size());
        for (int row = 0; row < pixels.rows / plane.pixels.height * height; ++row) {
            const cv::Vec3b* line = pixels[row * plane.pixels.height / height];
            const std::string& kinds = plane.tile[row % height];
            for (int x = 0; x < pixels.cols; x += plane.pixels.width)
                for (int i = 0; i < width; ++i)
                    bytes.push_back(sampleOf(line[x + i * plane.pixels.width / width], kinds[i]));
            if (bytesPerLineOf(mode) > 0)
                bytes.insert(bytes.end(), bytesOfRow(plane, mode.paddingPixels), 0xFF);
        }
    }
    // Sonix's code for "the top four bits follow". The first two pixels of the first two rows are plain.
    for (int i = 0; mode.format == V4L2_PIX_FMT_SN9C10X && i < std::ssize(bytes); ++i)
        if (i / pixels.cols >= 2 || i % pixels.cols >= 2)
            bytes[i] = 0xE0 | std::min((bytes[i] + 8) >> 4, 15);
    return bytes;
}

} // namespace mien::test
