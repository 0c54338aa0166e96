#include "vision/sources/photo.h"

#include "vision/error.h"
#include "vision/limits.h"
#include "vision/locked_files.h"
#include "vision/sources/photo_header.h"
#include "vision/sources/source.h"
#include "vision/sources/urls.h"

#include <libheif/heif_cxx.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <fstream>

namespace mien {
namespace {

namespace fs = std::filesystem;

void requireSize(const fs::path& file, std::uint64_t width, std::uint64_t height) {
    if (width * height > limits::photoPixels)
        throw Error(
            "%1 is %2x%3 pixels, more than the limit of %4 megapixels.",
            {file, std::to_string(width), std::to_string(height), std::to_string(limits::photoPixels / 1'000'000)});
}

cv::Mat readHeif(const fs::path& file) {
    try {
        heif::Context context;
        context.read_from_file(file);
        heif::ImageHandle handle = context.get_primary_image_handle();
        requireSize(file, handle.get_width(), handle.get_height());
        heif::Image image = handle.decode_image(heif_colorspace_RGB, handle.get_luma_bits_per_pixel() > 8
                                                                         ? heif_chroma_interleaved_RRGGBB_LE
                                                                         : heif_chroma_interleaved_RGB);
        const int bits = handle.get_luma_bits_per_pixel();
        int stride = 0;
        std::uint8_t* plane = image.get_plane(heif_channel_interleaved, &stride);
        cv::Mat pixels;
        cv::Mat(image.get_height(heif_channel_interleaved), image.get_width(heif_channel_interleaved),
                bits > 8 ? CV_16UC3 : CV_8UC3, plane, stride)
            .convertTo(pixels, CV_8U, bits > 8 ? 255.0 / ((1 << bits) - 1) : 1);
        cv::cvtColor(pixels, pixels, cv::COLOR_RGB2BGR);
        return pixels;
    } catch (const heif::Error& error) {
        throw Error("%1 is damaged and can't be read (%2).", {file, error.get_message()});
    }
}

cv::Mat readWithOpenCv(const fs::path& file, const PhotoHeader& header) {
    constexpr int flags = cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION;
    cv::Mat pixels = cv::imread(file, flags);
    // OpenCV 5 decodes a TIFF that is stored on its side only from memory.
    const std::uint64_t plausibleBytes = std::uint64_t{8} * header.width * header.height + (1 << 20);
    if (!pixels.empty() || header.format != PhotoFormat::Tiff || fs::file_size(file) > plausibleBytes)
        return pixels;
    std::vector<unsigned char> bytes(fs::file_size(file));
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return cv::imdecode(bytes, flags);
}

} // namespace

void requireReadableFile(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found)
        throw Error("%1 doesn't exist.", {withoutPassword(file)});
    if (isLocked(file))
        throw Error("%1 is the gallery that is in use.", {file});
    if (!error && !fs::is_regular_file(status) && !(fs::is_directory(status) && !std::ifstream(file)))
        throw Error("%1 is not a file.", {file});
    if (!std::ifstream(file))
        throw Error("%1 can't be read: %2.", {file, lastSystemError()});
    if (fs::file_size(file) == 0)
        throw Error("%1 is empty.", {file});
}

bool isPhoto(const fs::path& file) {
    if (std::error_code error; !fs::is_regular_file(file, error) || isLocked(file))
        return false;
    std::ifstream stream(file, std::ios::binary);
    return readPhotoHeader(stream).format != PhotoFormat::None;
}

cv::Mat readPhoto(const fs::path& file) {
    requireReadableFile(file);
    std::ifstream stream(file, std::ios::binary);
    const PhotoHeader header = readPhotoHeader(stream);
    if (header.format == PhotoFormat::None)
        throw Error("%1 is not a JPEG, PNG, TIFF, BMP, WebP, HEIC or AVIF photo.", {file});
    if (header.format == PhotoFormat::Heif)
        return readHeif(file);

    requireSize(file, header.width, header.height);
    if (header.format == PhotoFormat::Jpeg && !jpegIsWhole(stream))
        throw Error("%1 is cut short.", {file});
    cv::Mat pixels;
    if (header.width > 0 && header.height > 0)
        pixels = readWithOpenCv(file, header);
    if (pixels.empty())
        throw Error("%1 is damaged and can't be read.", {file});
    return upright(std::move(pixels), header.orientation);
}

cv::Mat upright(cv::Mat pixels, int orientation) {
    if (orientation >= 5)
        pixels = cv::Mat(pixels.t());
    constexpr int none = 2;
    constexpr std::array flips{none, 1, -1, 0};
    if (const int flip = flips.at((orientation - 1) % 4); flip != none)
        cv::flip(pixels, pixels, flip);
    return pixels;
}

} // namespace mien
