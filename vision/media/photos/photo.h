#pragma once

#include "vision/base/error.h"
#include "vision/media/photos/panorama.h"

#include <opencv2/core.hpp>

#include <filesystem>
#include <functional>
#include <optional>

namespace mien {

/// What a copy takes over from its original, besides the pixels.
struct PhotoTraits {
    cv::Mat alpha = {};                    ///< empty if all is opaque
    std::optional<int> quality = {};       ///< of a lossy file, on JPEG's scale
    std::optional<Panorama> panorama = {}; ///< read only by a `Source`
};

struct Photo {
    cv::Mat pixels; ///< upright 8-bit BGR in sRGB, over white where it is transparent
    PhotoTraits traits;
    std::vector<Error> warnings; ///< about what wasn't read, naming the file
    int reduction = 1;           ///< the file's picture is this many times as wide as `pixels`
};

/// Given a picture's full size, returns the largest factor by which it may be shrunk.
using MostReduction = std::function<double(cv::Size)>;

/// Whether the content is a still picture, whatever the file's name. Also true for formats that `loadPhoto` refuses.
bool isPhoto(const std::string& address);

/// Reads JPEG, PNG, TIFF, BMP, WebP, HEIC, AVIF and cameras' RAW files. Throws Error, naming the file. Only a JPEG
/// is ever reduced, since that saves time there.
Photo loadPhoto(const std::string& address, const MostReduction& mostReduction = {});

/// Makes libheif use the decoders bundled with the program, if any. Call it before starting other threads.
void preferBundledPhotoDecoders();

/// Turns stored pixels upright by their EXIF orientation, 1 to 8.
cv::Mat upright(cv::Mat pixels, int orientation);

} // namespace mien
