#include "vision/sources/photo_header.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <string>

namespace mien {
namespace {

using namespace std::string_view_literals;

/// Reads at any offset. What lies beyond the end reads as zeros.
class HeaderReader {
public:
    HeaderReader(std::istream& file, bool bigEndian, std::uint64_t base = 0)
        : file_(file), bigEndian_(bigEndian), base_(base) {}

    std::string text(std::uint64_t offset, std::size_t count) const {
        std::string bytes(count, '\0');
        file_.clear();
        if (file_.seekg(static_cast<std::streamoff>((base_ + offset) & INT64_MAX)))
            file_.read(bytes.data(), static_cast<std::streamsize>(count));
        return bytes;
    }

    bool has(std::uint64_t offset, std::string_view expected) const {
        return text(offset, expected.size()) == expected;
    }

    std::uint64_t number(std::uint64_t offset, std::size_t count) const {
        std::string bytes = text(offset, count);
        if (!bigEndian_)
            std::reverse(bytes.begin(), bytes.end());
        std::uint64_t value = 0;
        for (const unsigned char byte : bytes)
            value = value << 8 | byte;
        return value;
    }

    bool ranOut() const { return !file_; }

private:
    std::istream& file_;
    bool bigEndian_;
    std::uint64_t base_;
};

/// The first directory of a TIFF or BigTIFF file, or of the EXIF block that starts at `base`.
PhotoHeader readTiff(std::istream& file, std::uint64_t base) {
    const HeaderReader bytes(file, HeaderReader(file, true, base).has(0, "MM"), base);
    const bool big = bytes.number(2, 2) == 43;
    const std::size_t word = big ? 8 : 4;
    const std::size_t countSize = big ? 8 : 2;
    const std::uint64_t directory = bytes.number(word, word);
    const std::uint64_t entries = std::min<std::uint64_t>(bytes.number(directory, countSize), 4096);

    PhotoHeader header{PhotoFormat::Tiff};
    for (std::uint64_t i = 0; i < entries && !bytes.ranOut(); ++i) {
        const std::uint64_t entry = directory + countSize + i * (4 + 2 * word);
        const std::uint64_t tag = bytes.number(entry, 2);
        const std::uint64_t type = bytes.number(entry + 2, 2);
        const auto value =
            static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes.number(entry + 4 + word, type == 3    ? 2
                                                                                              : type == 16 ? 8
                                                                                                           : 4),
                                                               UINT32_MAX));
        // Should a tag repeat, the larger size is the one to check against the limit.
        if (tag == 256)
            header.width = std::max(header.width, value);
        else if (tag == 257)
            header.height = std::max(header.height, value);
        else if (tag == 274 && value >= 1 && value <= 8)
            header.orientation = static_cast<int>(value);
    }
    return header;
}

int exifOrientation(std::istream& file, std::uint64_t offset) {
    return readTiff(file, offset + (HeaderReader(file, true).has(offset, "Exif\0\0"sv) ? 6 : 0)).orientation;
}

PhotoHeader readJpeg(std::istream& file) {
    const HeaderReader bytes(file, true);
    PhotoHeader header{PhotoFormat::Jpeg};
    for (std::uint64_t at = 2;;) {
        const std::uint64_t marker = bytes.number(at, 2);
        if (bytes.ranOut() || marker == 0xFFDA)
            return header;
        if (marker < 0xFFC0 || marker == 0xFFFF || (marker >= 0xFFD0 && marker <= 0xFFD9)) {
            ++at; // padding, stray bytes, or a marker with no length
            continue;
        }
        if (marker == 0xFFE1 && bytes.has(at + 4, "Exif"))
            header.orientation = exifOrientation(file, at + 4);
        if (marker <= 0xFFCF && marker != 0xFFC4 && marker != 0xFFC8 && marker != 0xFFCC) {
            header.height = bytes.number(at + 5, 2);
            header.width = bytes.number(at + 7, 2);
            return header;
        }
        at += 2 + bytes.number(at + 2, 2);
    }
}

PhotoHeader readPng(std::istream& file) {
    const HeaderReader bytes(file, true);
    PhotoHeader header{PhotoFormat::Png};
    header.width = bytes.number(16, 4);
    header.height = bytes.number(20, 4);
    for (std::uint64_t at = 8; !bytes.ranOut(); at += 12 + bytes.number(at, 4))
        if (bytes.has(at + 4, "eXIf"))
            header.orientation = exifOrientation(file, at + 8);
    return header;
}

PhotoHeader readBmp(std::istream& file) {
    const HeaderReader bytes(file, false);
    const bool oldKind = bytes.number(14, 4) == 12;
    // A negative height means that the rows run downwards.
    const std::int64_t height = static_cast<std::int32_t>(oldKind ? bytes.number(20, 2) : bytes.number(22, 4));
    return {PhotoFormat::Bmp, static_cast<std::uint32_t>(bytes.number(18, oldKind ? 2 : 4)),
            static_cast<std::uint32_t>(std::abs(height))};
}

PhotoHeader readWebP(std::istream& file) {
    const HeaderReader bytes(file, false);
    PhotoHeader header{PhotoFormat::WebP};
    if (bytes.has(12, "VP8 ")) {
        header.width = bytes.number(26, 2) & 0x3FFF;
        header.height = bytes.number(28, 2) & 0x3FFF;
    } else if (bytes.has(12, "VP8L")) {
        header.width = (bytes.number(21, 4) & 0x3FFF) + 1;
        header.height = (bytes.number(21, 4) >> 14 & 0x3FFF) + 1;
    } else if (bytes.has(12, "VP8X")) {
        header.width = bytes.number(24, 3) + 1;
        header.height = bytes.number(27, 3) + 1;
        for (std::uint64_t at = 12; !bytes.ranOut(); at += 8 + (bytes.number(at + 4, 4) + 1) / 2 * 2)
            if (bytes.has(at, "EXIF"))
                header.orientation = exifOrientation(file, at + 8);
    }
    return header;
}

} // namespace

PhotoHeader readPhotoHeader(std::istream& file) {
    const HeaderReader bytes(file, true);
    if (bytes.has(0, "\xFF\xD8\xFF"))
        return readJpeg(file);
    if (bytes.has(0, "\x89PNG\r\n\x1A\n"))
        return readPng(file);
    if (bytes.has(0, "RIFF") && bytes.has(8, "WEBP"))
        return readWebP(file);
    if (bytes.has(0, "BM") && bytes.has(15, "\0\0\0"sv) && !bytes.ranOut())
        return readBmp(file);
    for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (bytes.has(0, magic)) {
            const PhotoHeader tiff = readTiff(file, 0);
            return {PhotoFormat::Tiff, tiff.width, tiff.height};
        }
    }
    for (const char* brand : {"ftypheic", "ftypheix", "ftypheim", "ftypheis", "ftypmif1", "ftypavif"})
        if (bytes.has(4, brand))
            return {PhotoFormat::Heif};
    return {};
}

bool jpegIsWhole(std::istream& file) {
    file.clear();
    file.seekg(0);
    while (file.ignore(std::numeric_limits<std::streamsize>::max(), 0xFF).good()) {
        const int marker = file.peek();
        if (marker == 0xD9)
            return true;
        if (marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8)) {
            file.get();
            const int high = file.get();
            file.ignore(std::max(high * 256 + file.get() - 2, 0)); // a segment may hold a whole thumbnail
        }
    }
    return false;
}

} // namespace mien
