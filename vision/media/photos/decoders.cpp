#include "vision/media/photos/decoders.h"

#include "vision/base/limits.h"

#include <libexif/exif-data.h>

namespace mien {

std::unique_ptr<std::FILE, int (*)(std::FILE*)> PhotoFile::open() const {
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!stream)
        throw Error("%1 can't be read: %2.", {name, lastSystemError()});
    return stream;
}

void PhotoFile::requireSize(std::uint64_t width, std::uint64_t height) const {
    if (width == 0 || height == 0)
        failAsDamaged("it has no size");
    if (width * height > limits::photoPixels)
        throw Error(
            "%1 is %2x%3 pixels, more than the limit of %4 megapixels.",
            {name, std::to_string(width), std::to_string(height), std::to_string(limits::photoPixels / 1'000'000)});
}

void PhotoFile::failAsDamaged(const std::string& detail) const {
    throw Error("%1 is damaged and can't be read (%2).", {name, detail});
}

void PhotoFile::failAsCutShort() const {
    throw Error("%1 is cut short.", {name});
}

void PhotoFile::failAsUnsupported(const std::string& format) const {
    throw Error("%1 is in an unsupported format: %2. Export it as JPEG or PNG.", {name, format});
}

int exifOrientation(std::span<const unsigned char> exif) {
    const std::string mark("Exif\0\0", 6);
    std::string block(exif.begin(), exif.end());
    if (!block.starts_with(mark))
        block.insert(0, mark);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()), exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || !entry->data || entry->size < 2)
        return 1;
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    const ExifLong value = entry->format == EXIF_FORMAT_LONG && entry->size >= 4 ? exif_get_long(entry->data, order)
                                                                                 : exif_get_short(entry->data, order);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

} // namespace mien
