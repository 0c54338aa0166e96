#include "vision/media/photos/decoders.h"

#include <png.h>

namespace mien {
namespace {

struct PngReader {
    const PhotoFile& file;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream = file.open();
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);

    explicit PngReader(const PhotoFile& read) : file(read) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    [[noreturn]] static void fail(png_structp failed, const char* message) {
        const auto& self = *static_cast<const PngReader*>(png_get_error_ptr(failed));
        if (std::feof(self.stream.get()) != 0)
            self.file.failAsCutShort();
        if (std::string_view(message).starts_with("CgBI"))
            self.file.failAsUnsupported("Apple's CgBI variant of PNG");
        self.file.failAsDamaged(message);
    }
};

cv::Mat readPngPixels(png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    cv::Mat pixels(static_cast<int>(png_get_image_height(png, info)), static_cast<int>(png_get_image_width(png, info)),
                   CV_8UC(png_get_channels(png, info)));
    for (int pass = 0; pass < passes; ++pass)
        for (int row = 0; row < pixels.rows; ++row)
            png_read_row(png, pixels.ptr(row), nullptr);
    return pixels;
}

void readPngChunks(png_structp png, png_infop info, StoredPhoto& photo) {
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    png_charp name = nullptr;
    if (int compression = 0; png_get_iCCP(png, info, &name, &compression, &bytes, &size) != 0)
        photo.profile.assign(bytes, bytes + size);
    if (png_get_eXIf_1(png, info, &size, &bytes) != 0)
        photo.orientation = exifOrientation({bytes, size});
    png_unknown_chunkp animation = nullptr;
    photo.hasMorePictures = png_get_unknown_chunks(png, info, &animation) > 0 && animation->size >= 4 &&
                            png_get_uint_32(animation->data) > 1;
}

} // namespace

StoredPhoto decodePng(const PhotoFile& file) {
    PngReader reader(file);
    png_init_io(reader.png, reader.stream.get());
    png_set_user_limits(reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(reader.png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("acTL"), 1);
    png_read_info(reader.png, reader.info);
    file.requireSize(png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info));
    StoredPhoto photo{readPngPixels(reader.png, reader.info)};
    try {
        png_read_end(reader.png, reader.info); // EXIF may come last
    } catch (const Error&) {
        // The pixels are all there.
    }
    readPngChunks(reader.png, reader.info, photo);
    return photo;
}

} // namespace mien
