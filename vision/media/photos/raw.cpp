#include "vision/media/photos/decoders.h"

#include <libraw/libraw.h>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// The camera's embedded JPEG, unless it is much smaller than the sensor's picture.
std::optional<StoredPhoto> largePreview(const PhotoFile& file, libraw_data_t& raw) {
    if (libraw_unpack_thumb(&raw) != LIBRAW_SUCCESS || raw.thumbnail.tformat != LIBRAW_THUMBNAIL_JPEG)
        return std::nullopt;
    try {
        StoredPhoto preview =
            decodeJpeg(file, {reinterpret_cast<const unsigned char*>(raw.thumbnail.thumb), raw.thumbnail.tlength});
        if (preview.reduction * std::max(preview.pixels.cols, preview.pixels.rows) <
            0.9 * std::max(raw.sizes.width, raw.sizes.height))
            return std::nullopt;
        constexpr std::array orientationOfFlip{1, 2, 4, 3, 5, 8, 6, 7};
        preview.orientation = orientationOfFlip.at(raw.sizes.flip & 7);
        return preview;
    } catch (const Error&) {
        return std::nullopt; // the sensor's own data may still be sound
    }
}

StoredPhoto developed(const PhotoFile& file, libraw_data_t& raw) {
    raw.params.use_camera_wb = 1;
    raw.params.user_qual = 0; // bilinear, which is the fastest and enough for faces
    raw.params.gamm[0] = 1 / 2.4;
    raw.params.gamm[1] = 12.92;
    int status = libraw_unpack(&raw);
    if (status == LIBRAW_SUCCESS)
        status = libraw_dcraw_process(&raw);
    const std::unique_ptr<libraw_processed_image_t, void (*)(libraw_processed_image_t*)> image(
        status == LIBRAW_SUCCESS ? libraw_dcraw_make_mem_image(&raw, &status) : nullptr, libraw_dcraw_clear_mem);
    if (status == LIBRAW_IO_ERROR)
        file.failAsCutShort();
    if (!image)
        file.failAsUnsupported("this camera's RAW");
    StoredPhoto photo;
    cv::cvtColor(cv::Mat(image->height, image->width, CV_8UC(image->colors), image->data), photo.pixels,
                 image->colors == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_RGB2BGR);
    return photo;
}

} // namespace

std::optional<StoredPhoto> decodeRaw(const PhotoFile& file) {
    const std::unique_ptr<libraw_data_t, void (*)(libraw_data_t*)> raw(libraw_init(0), libraw_close);
    if (!raw)
        throw std::bad_alloc();
    bool isDamaged = false;
    libraw_set_dataerror_handler(
        raw.get(), [](void* flag, const char*, auto /*offset*/) { *static_cast<bool*>(flag) = true; }, &isDamaged);
    if (libraw_open_file(raw.get(), file.path.c_str()) != LIBRAW_SUCCESS)
        return std::nullopt;
    file.requireSize(raw->sizes.raw_width, raw->sizes.raw_height);
    std::optional<StoredPhoto> photo = largePreview(file, *raw);
    if (!photo)
        photo = developed(file, *raw);
    photo->isPartlyDamaged = photo->isPartlyDamaged || isDamaged;
    return photo;
}

} // namespace mien
