#include "vision/media/photos/decoders.h"

#include <png.h>

namespace mien {
namespace {

class PngReader {
public:
    explicit PngReader(const PhotoFile& file)
        : file_(file), stream_(file.open()),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {})),
          info_(png_create_info_struct(png_)) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    StoredPhoto read() {
        png_init_io(png_, stream_.get());
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("acTL"), 1);
        png_read_info(png_, info_);
        file_.requireSize(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        StoredPhoto photo{readPixels()};
        try {
            png_read_end(png_, info_); // EXIF may come last
        } catch (const Error&) {
            // The pixels are all there.
        }
        readChunks(photo);
        return photo;
    }

private:
    [[noreturn]] static void fail(png_structp png, const char* message) {
        const auto& self = *static_cast<const PngReader*>(png_get_error_ptr(png));
        if (std::feof(self.stream_.get()) != 0)
            self.file_.failAsCutShort();
        if (std::string_view(message).starts_with("CgBI"))
            self.file_.failAsUnsupported("Apple's CgBI variant of PNG");
        self.file_.failAsDamaged(message);
    }

    cv::Mat readPixels() {
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_bgr(png_);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        cv::Mat pixels(static_cast<int>(png_get_image_height(png_, info_)),
                       static_cast<int>(png_get_image_width(png_, info_)), CV_8UC(png_get_channels(png_, info_)));
        for (int pass = 0; pass < passes; ++pass)
            for (int row = 0; row < pixels.rows; ++row)
                png_read_row(png_, pixels.ptr(row), nullptr);
        return pixels;
    }

    void readChunks(StoredPhoto& photo) const {
        png_bytep bytes = nullptr;
        png_uint_32 size = 0;
        png_charp name = nullptr;
        if (int compression = 0; png_get_iCCP(png_, info_, &name, &compression, &bytes, &size) != 0)
            photo.profile.assign(bytes, bytes + size);
        if (png_get_eXIf_1(png_, info_, &size, &bytes) != 0)
            photo.orientation = exifOrientation({bytes, size});
        png_unknown_chunkp animation = nullptr;
        photo.hasMorePictures = png_get_unknown_chunks(png_, info_, &animation) > 0 && animation->size >= 4 &&
                                png_get_uint_32(animation->data) > 1;
    }

    const PhotoFile& file_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
    png_structp png_;
    png_infop info_;
};

} // namespace

StoredPhoto decodePng(const PhotoFile& file) {
    return PngReader(file).read();
}

} // namespace mien
