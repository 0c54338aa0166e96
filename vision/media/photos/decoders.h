#pragma once

#include "vision/media/photos/photo.h"

#include <opencv2/core.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

// One function for each photo format, over that format's own library. Each checks the size before it spends memory,
// and throws Error.
namespace mien {

struct PhotoFile {
    std::filesystem::path path;
    std::string name; ///< for messages
    MostReduction mostReduction = {};

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> open() const;
    void requireSize(std::uint64_t width, std::uint64_t height) const;
    [[noreturn]] void failAsDamaged(const std::string& detail) const;
    [[noreturn]] void failAsCutShort() const;
    [[noreturn]] void failAsUnsupported(const std::string& format) const;
};

struct StoredPhoto {
    cv::Mat pixels = {}; ///< 8-bit BGR, or BGRA that isn't premultiplied
    bool isCmyk = false; ///< the pixels are CMYK instead, and 0 is full ink
    int orientation = 1;
    std::vector<unsigned char> profile = {};
    std::optional<int> quality = {};
    bool hasMorePictures = false;
    bool isPartlyDamaged = false;
    int reduction = 1;
};

StoredPhoto decodeBmp(const PhotoFile& file);
StoredPhoto decodeHeif(const PhotoFile& file);
StoredPhoto decodeJpegXl(const PhotoFile& file);
StoredPhoto decodePng(const PhotoFile& file);
StoredPhoto decodeTiff(const PhotoFile& file);
StoredPhoto decodeWebP(const PhotoFile& file);

/// Decodes `preview`, a RAW file's embedded JPEG, instead of the file if it isn't empty.
StoredPhoto decodeJpeg(const PhotoFile& file, std::span<const unsigned char> preview = {});

/// Whether the main picture is a finished one. LibRaw takes any deep grey TIFF that names a camera for its RAW.
bool isDevelopedTiff(const PhotoFile& file);
/// Empty if LibRaw doesn't recognise the file.
std::optional<StoredPhoto> decodeRaw(const PhotoFile& file);

/// The orientation, 1 to 8, in an EXIF block with or without its "Exif" prefix. 1 if the tag is missing or invalid.
int exifOrientation(std::span<const unsigned char> exif);

} // namespace mien
