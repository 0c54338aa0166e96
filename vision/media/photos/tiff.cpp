#include "vision/base/extension.h"
#include "vision/base/limits.h"
#include "vision/base/log.h"
#include "vision/media/photos/decoders.h"

#include <opencv2/imgproc.hpp>
#include <tiffio.h>

namespace mien {
namespace {

using TiffFile = std::unique_ptr<TIFF, void (*)(TIFF*)>;

TiffFile openTiff(const PhotoFile& file) {
    const auto log = [](TIFF*, void*, const char*, const char* format, va_list) {
        logLibraryMessage("libtiff", format); // without its arguments, which name the file
        return 1;
    };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), log, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), log, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * limits::photoPixels);
    // "m" turns off memory mapping, which would crash if the file shrank during the read.
    return {TIFFOpenExt(file.path.c_str(), "rm", options.get()), TIFFClose};
}

template <typename Value>
Value tiffField(TIFF* tiff, std::uint32_t tag) {
    Value value{};
    TIFFGetField(tiff, tag, &value);
    return value;
}

bool isThumbnail(TIFF* tiff) {
    return (tiffField<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

/// Moves on to the next picture that is no thumbnail or mask, if there is one.
bool findNextPage(TIFF* tiff) {
    while (TIFFReadDirectory(tiff) != 0)
        if (!isThumbnail(tiff))
            return true;
    return false;
}

void requireSupportedTiff(const PhotoFile& file, TIFF* tiff) {
    const auto compression = tiffField<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
    if (compression != 0 && TIFFIsCODECConfigured(compression) == 0)
        file.failAsUnsupported("TIFF with compression " + std::to_string(compression));
    const auto photometric = tiffField<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
    if (photometric == PHOTOMETRIC_CFA)
        file.failAsUnsupported("this camera's RAW");
    TIFFRGBAImage reading{};
    if (std::array<char, 1024> reason{}; TIFFRGBAImageBegin(&reading, tiff, 1, reason.data()) == 0)
        file.failAsUnsupported(cv::format("TIFF of %d-bit samples and colour model %d",
                                          tiffField<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE), photometric));
    TIFFRGBAImageEnd(&reading);
}

} // namespace

bool isDevelopedTiff(const PhotoFile& file) {
    const TiffFile owner = openTiff(file);
    TIFF* tiff = owner.get();
    std::uint16_t subPictures = 0;
    std::uint64_t* offsets = nullptr;
    const unsigned char* version = nullptr;
    std::array<char, 1024> reason{};
    if (!tiff || isThumbnail(tiff) || TIFFGetField(tiff, TIFFTAG_SUBIFD, &subPictures, &offsets) != 0 ||
        TIFFGetField(tiff, TIFFTAG_DNGVERSION, &version) != 0 || TIFFRGBAImageOK(tiff, reason.data()) == 0)
        return false;
    // Some RAW files begin with an unmarked thumbnail, in 8-bit colour.
    return tiffField<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) > 8 ||
           tiffField<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK ||
           extensionOf(file.name).starts_with(".tif");
}

StoredPhoto decodeTiff(const PhotoFile& file) {
    const TiffFile owner = openTiff(file);
    TIFF* tiff = owner.get();
    if (!tiff)
        file.failAsDamaged("its directory is missing or wrong");
    std::uint16_t subPictures = 0;
    if (std::uint64_t* offsets = nullptr;
        isThumbnail(tiff) && TIFFGetField(tiff, TIFFTAG_SUBIFD, &subPictures, &offsets) != 0)
        file.failAsUnsupported("this camera's RAW");
    if (isThumbnail(tiff) && !findNextPage(tiff))
        TIFFSetDirectory(tiff, 0);

    const auto width = tiffField<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
    const auto height = tiffField<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
    file.requireSize(width, height);
    requireSupportedTiff(file, tiff);
    StoredPhoto photo{.pixels = cv::Mat(static_cast<int>(height), static_cast<int>(width), CV_8UC4),
                      .orientation = std::clamp<int>(tiffField<std::uint16_t>(tiff, TIFFTAG_ORIENTATION), 1, 8)};
    // Asking for the file's own orientation leaves the rows as they are stored.
    if (TIFFReadRGBAImageOriented(tiff, width, height, photo.pixels.ptr<std::uint32_t>(), photo.orientation, 1) == 0)
        file.failAsDamaged("its pixels are missing or don't decode");
    cv::cvtColor(photo.pixels, photo.pixels, cv::COLOR_mRGBA2RGBA);
    cv::cvtColor(photo.pixels, photo.pixels, cv::COLOR_RGBA2BGRA);

    const unsigned char* profile = nullptr;
    if (std::uint32_t size = 0; TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile) != 0)
        photo.profile.assign(profile, profile + size);
    photo.hasMorePictures = findNextPage(tiff);
    return photo;
}

} // namespace mien
