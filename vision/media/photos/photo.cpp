#include "vision/media/photos/photo.h"

#include "vision/media/input_file.h"
#include "vision/media/photos/colour.h"
#include "vision/media/photos/decoders.h"
#include "vision/media/photos/photo_format.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

StoredPhoto decodeAnyPhoto(const PhotoFile& file) {
    const PhotoSignature signature = photoSignatureOf(headOf(*peekAt(file.name)));
    switch (signature.format) {
    case PhotoFormat::Jpeg:
        return decodeJpeg(file);
    case PhotoFormat::JpegXl:
        return decodeJpegXl(file);
    case PhotoFormat::Png:
        return decodePng(file);
    case PhotoFormat::Bmp:
        return decodeBmp(file);
    case PhotoFormat::WebP:
        return decodeWebP(file);
    case PhotoFormat::Heif:
        return decodeHeif(file);
    case PhotoFormat::Tiff:
        if (isDevelopedTiff(file))
            return decodeTiff(file);
        [[fallthrough]];
    case PhotoFormat::Raw:
        if (std::optional<StoredPhoto> raw = decodeRaw(file))
            return std::move(*raw);
        if (signature.format == PhotoFormat::Tiff)
            return decodeTiff(file);
        [[fallthrough]];
    case PhotoFormat::Unsupported:
        file.failAsUnsupported(signature.name);
    case PhotoFormat::None:
        break;
    }
    throw Error("%1 is not a JPEG, PNG, TIFF, BMP, WebP, HEIC, AVIF, JPEG XL or RAW photo.", {file.name});
}

/// The naive conversion, for CMYK without a usable profile.
cv::Mat bgrOfCmyk(const cv::Mat& cmyk) {
    cv::Mat black;
    cv::Mat pixels;
    cv::extractChannel(cmyk, black, 3);
    cv::cvtColor(black, black, cv::COLOR_GRAY2BGR);
    cv::cvtColor(cmyk, pixels, cv::COLOR_RGBA2BGR);
    return pixels.mul(black, 1.0 / 255);
}

} // namespace

bool isPhoto(const std::string& address) {
    const PhotoFormat format = photoSignatureOf(headOf(*peekAt(address))).format;
    return format != PhotoFormat::None &&
           !(format == PhotoFormat::Jpeg && jpegKindOf(*peekAt(address)) == JpegKind::Motion);
}

Photo loadPhoto(const std::string& address, const MostReduction& mostReduction) {
    StoredPhoto stored = decodeAnyPhoto({wholeFileOf(address), address, mostReduction});
    Photo photo{std::move(stored.pixels), {.quality = stored.quality}, {}, stored.reduction};
    cv::Mat& alpha = photo.traits.alpha;
    if (photo.pixels.channels() == 4 && !stored.isCmyk) {
        cv::extractChannel(photo.pixels, alpha, 3);
        cv::cvtColor(photo.pixels, photo.pixels, cv::COLOR_BGRA2BGR);
    }
    if (!stored.profile.empty() && !convertByProfile(photo.pixels, stored.profile))
        photo.warnings.push_back(
            Error("The colour profile of %1 doesn't fit its pixels, so its colours may be off.", {address}));
    if (photo.pixels.channels() == 4)
        photo.pixels = bgrOfCmyk(photo.pixels);
    if (!alpha.empty() && cv::countNonZero(alpha != 255) == 0)
        alpha.release();
    if (!alpha.empty()) {
        flatten(photo.pixels, alpha);
        alpha = upright(std::move(alpha), stored.orientation);
    }
    photo.pixels = upright(std::move(photo.pixels), stored.orientation);
    if (stored.hasMorePictures)
        photo.warnings.push_back(Error("%1 holds several pictures, and only the first was read.", {address}));
    if (stored.isPartlyDamaged)
        photo.warnings.push_back(Error("%1 is damaged: part of its picture may be wrong.", {address}));
    return photo;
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
