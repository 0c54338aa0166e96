#pragma once

#include <istream>
#include <string>

// These functions are safe on untrusted bytes, and never seek.
namespace mien {

enum class PhotoFormat { None, Jpeg, JpegXl, Png, Tiff, Bmp, WebP, Heif, Raw, Unsupported };

struct PhotoSignature {
    PhotoFormat format = PhotoFormat::None;
    const char* name = "";
};

/// The first bytes of a file: all that `photoSignatureOf` needs.
std::string headOf(std::istream& file, std::size_t count = 64);

/// Detects the format from a file's first bytes. Many RAW files are reported as TIFF.
PhotoSignature photoSignatureOf(std::string_view head);

enum class JpegKind {
    Single,
    Several, ///< another picture follows, as in a stereo pair
    Motion   ///< a run of pictures of one size, which is a video
};

JpegKind jpegKindOf(std::istream& file);

} // namespace mien
