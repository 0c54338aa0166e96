#include "vision/media/photos/photo_writer.h"

#include "vision/base/extension.h"
#include "vision/media/opencv_io.h"
#include "vision/media/photos/colour.h"

#include <opencv2/imgcodecs.hpp>

#include <map>
#include <ostream>

namespace mien {
namespace {

struct PhotoOutputFormat {
    int longestSide;
    bool keepsAlpha;
};

const PhotoOutputFormat* findOutputFormat(const std::filesystem::path& file) {
    constexpr PhotoOutputFormat jpeg{65'500, false};
    constexpr PhotoOutputFormat tiff{INT_MAX, false}; // OpenCV doesn't mark a fourth channel as alpha
    static const std::map<std::string, PhotoOutputFormat> known{
        {".jpg", jpeg}, {".jpeg", jpeg}, {".png", {1'000'000, true}}, {".webp", {16'383, true}},
        {".tif", tiff}, {".tiff", tiff}, {".bmp", {INT_MAX, false}}};
    const auto found = known.find(extensionOf(file));
    return found == known.end() ? nullptr : &found->second;
}

} // namespace

PhotoWriter::PhotoWriter(const Destination& file, const std::vector<std::filesystem::path>& inputs)
    : file_(file, inputs) {
    if (!canWrite(file.path))
        throw Error("%1 must end in .jpg, .png, .webp, .tiff or .bmp to hold a photo.", {file.path});
}

bool PhotoWriter::canWrite(const std::filesystem::path& file) {
    return findOutputFormat(file) != nullptr;
}

bool PhotoWriter::keepsAlpha() const {
    return findOutputFormat(file_.target())->keepsAlpha;
}

std::vector<Error> PhotoWriter::write(const cv::Mat& pixels, const PhotoTraits& traits) {
    if (const int longest = findOutputFormat(file_.target())->longestSide; std::max(pixels.cols, pixels.rows) > longest)
        throw Error("%1 can't be written: its format holds at most %2 pixels a side. Write to a .tiff.",
                    {file_.target(), std::to_string(longest)});
    const std::string extension = extensionOf(file_.target());
    constexpr int lossless = 101;
    std::vector<int> options;
    if (extension == ".webp")
        options = {cv::IMWRITE_WEBP_QUALITY, traits.quality.value_or(lossless)};
    else if (extension.starts_with(".jp"))
        options = {cv::IMWRITE_JPEG_QUALITY, traits.quality.value_or(95), cv::IMWRITE_JPEG_OPTIMIZE, 1};

    std::vector<unsigned char> bytes;
    const bool withAlpha = !traits.alpha.empty() && keepsAlpha();
    if (!openCvIo().encode(extension, withAlpha ? unflattened(pixels, traits.alpha) : pixels, bytes, options))
        file_.fail("the picture is too large for that format");
    std::vector<Error> warnings;
    if (traits.panorama && !traits.panorama->addTo(bytes))
        warnings.push_back(
            Error("%1 lacks the tags of a 360° photo, and will show flat. A .jpg would keep them.", {file_.target()}));
    file_.write(
        [&](std::ostream& stream) { stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)); });
    file_.commit();
    return warnings;
}

} // namespace mien
