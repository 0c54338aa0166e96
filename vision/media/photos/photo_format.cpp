#include "vision/media/photos/photo_format.h"

#include <algorithm>
#include <array>
#include <limits>

namespace mien {

using namespace std::string_view_literals;

namespace {

struct JpegOutline {
    std::string size; ///< the raw bytes of the height and width in the frame header
    bool listsParts = false;
};

/// Reads up to the end of the picture.
JpegOutline outlineOfJpeg(std::istream& file) {
    constexpr int endOfImage = 0xD9;
    constexpr int multiPictureSegment = 0xE2;
    JpegOutline outline;
    while (file.ignore(std::numeric_limits<std::streamsize>::max(), 0xFF).good()) {
        const int marker = file.peek();
        if (marker < 0xC0 || marker == 0xFF || (marker >= 0xD0 && marker <= 0xD8))
            continue;
        if (file.get() == endOfImage)
            break;
        const int high = file.get();
        // A segment may hold a whole thumbnail.
        const std::string segment = headOf(file, std::max(high * 256 + file.get() - 2, 0));
        if (marker <= 0xC3 && !segment.empty())
            outline.size = segment.substr(1, 4);
        outline.listsParts = outline.listsParts || (marker == multiPictureSegment && segment.starts_with("MPF"));
    }
    return outline;
}

bool startsAnotherJpeg(std::istream& file) {
    while (file.peek() == 0) // cameras pad their frames
        file.get();
    return headOf(file, 2) == "\xFF\xD8" && file.peek() == 0xFF;
}

} // namespace

std::string headOf(std::istream& file, std::size_t count) {
    std::string head(count, '\0');
    file.read(head.data(), static_cast<std::streamsize>(count));
    head.resize(file.gcount());
    return head;
}

PhotoSignature photoSignatureOf(std::string_view head) {
    using enum PhotoFormat;
    struct Entry {
        std::string_view start; ///< "?" stands for any byte
        PhotoSignature signature;
    };
    static constexpr std::array entries = std::to_array<Entry>({
        {"\xFF\xD8\xFF\xF7", {Unsupported, "JPEG-LS"}},
        {"\xFF\xD8\xFF", {Jpeg, "JPEG"}},
        {"\x89PNG\r\n\x1A\n", {Png, "PNG"}},
        {"RIFF????WEBP", {WebP, "WebP"}},
        {"BM?????????????\0\0\0"sv, {Bmp, "BMP"}},
        {"II*\0????CR"sv, {Raw, "Canon RAW"}},
        {"II*\0"sv, {Tiff, "TIFF"}},
        {"MM\0*"sv, {Tiff, "TIFF"}},
        {"II+\0"sv, {Tiff, "TIFF"}},
        {"MM\0+"sv, {Tiff, "TIFF"}},
        {"????ftyphei", {Heif, "HEIC"}},
        {"????ftypmif", {Heif, "HEIF"}},
        {"????ftypavif", {Heif, "AVIF"}},
        {"????ftypcrx ", {Raw, "Canon RAW"}},
        {"II????HEAPCCDR", {Raw, "Canon RAW"}},
        {"FUJIFILMCCD-RAW", {Raw, "Fujifilm RAW"}},
        {"IIRO", {Raw, "Olympus RAW"}},
        {"IIRS", {Raw, "Olympus RAW"}},
        {"MMOR", {Raw, "Olympus RAW"}},
        {"IIU\0"sv, {Raw, "Panasonic RAW"}},
        {"\0MRM"sv, {Raw, "Minolta RAW"}},
        {"FOVb", {Raw, "Sigma RAW"}},
        {"\xFF\x0A", {JpegXl, "JPEG XL"}},
        {"????JXL \r\n", {JpegXl, "JPEG XL"}},
        {"????jP  \r\n", {Unsupported, "JPEG 2000"}},
        {"\xFF\x4F\xFF\x51", {Unsupported, "JPEG 2000"}},
        {"II\xBC", {Unsupported, "JPEG XR"}},
        {"8BPS", {Unsupported, "Photoshop"}},
        {"gimp xcf", {Unsupported, "GIMP"}},
        {"\x76\x2F\x31\x01", {Unsupported, "OpenEXR"}},
        {"qoif", {Unsupported, "QOI"}},
        {"P5\n", {Unsupported, "PGM"}},
        {"P6\n", {Unsupported, "PPM"}},
        {"P7\n", {Unsupported, "PAM"}},
        {"<svg", {Unsupported, "SVG"}},
        {"%PDF-", {Unsupported, "PDF"}},
    });
    for (const Entry& entry : entries)
        if (std::ranges::equal(entry.start, head.substr(0, entry.start.size()),
                               [](char wanted, char found) { return wanted == '?' || wanted == found; }))
            return entry.signature;
    return {};
}

JpegKind jpegKindOf(std::istream& file) {
    const JpegOutline first = outlineOfJpeg(file);
    if (!startsAnotherJpeg(file))
        return JpegKind::Single;
    // Smaller pictures that a photo lists as its parts are previews and gain maps.
    if (outlineOfJpeg(file).size != first.size)
        return first.listsParts ? JpegKind::Single : JpegKind::Several;
    return !first.listsParts && startsAnotherJpeg(file) ? JpegKind::Motion : JpegKind::Several;
}

} // namespace mien
