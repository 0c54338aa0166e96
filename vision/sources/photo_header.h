#pragma once

#include <cstdint>
#include <istream>

namespace mien {

enum class PhotoFormat { None, Jpeg, Png, Tiff, Bmp, WebP, Heif };

struct PhotoHeader {
    PhotoFormat format = PhotoFormat::None;
    /// 0 if the header is damaged, and for HEIF, whose size libheif reads.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// The EXIF orientation, 1 to 8, of a JPEG, PNG or WebP file. The other formats' decoders turn them themselves.
    int orientation = 1;
};

/// Recognises a photo by its content, and reads what must be known before decoding it. Any bytes are safe to pass.
PhotoHeader readPhotoHeader(std::istream& file);

/// Whether a JPEG reaches its end marker. libjpeg would fill what is missing with grey, and call that success.
bool jpegIsWhole(std::istream& file);

} // namespace mien
