#include "vision/base/limits.h"
#include "vision/media/photos/decoders.h"

#include <jxl/decode_cxx.h>
#include <jxl/version.h>
#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

/// Of the decoded pixels. Version 0.9 dropped a parameter.
std::vector<unsigned char> profileOfJpegXl(const JxlDecoder* decoder) {
    std::size_t size = 0;
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
    JxlDecoderGetICCProfileSize(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, &size);
    std::vector<unsigned char> profile(size);
    JxlDecoderGetColorAsICCProfile(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, profile.data(), size);
#else
    JxlDecoderGetICCProfileSize(decoder, JXL_COLOR_PROFILE_TARGET_DATA, &size);
    std::vector<unsigned char> profile(size);
    JxlDecoderGetColorAsICCProfile(decoder, JXL_COLOR_PROFILE_TARGET_DATA, profile.data(), size);
#endif
    return profile;
}

} // namespace

StoredPhoto decodeJpegXl(const PhotoFile& file) {
    std::vector<unsigned char> bytes(
        std::min<std::uintmax_t>(std::filesystem::file_size(file.path), 4 * limits::photoPixels));
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.open().get()));
    const JxlDecoderPtr owner = JxlDecoderMake(nullptr);
    JxlDecoder* decoder = owner.get();
    JxlDecoderSubscribeEvents(decoder, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetKeepOrientation(decoder, JXL_TRUE);
    JxlDecoderSetUnpremultiplyAlpha(decoder, JXL_TRUE);
    JxlDecoderSetInput(decoder, bytes.data(), bytes.size());

    StoredPhoto photo;
    JxlBasicInfo info{};
    constexpr JxlPixelFormat rgba{4, JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
    for (;;) {
        switch (JxlDecoderProcessInput(decoder)) {
        case JXL_DEC_BASIC_INFO:
            JxlDecoderGetBasicInfo(decoder, &info);
            file.requireSize(info.xsize, info.ysize);
            photo.orientation = std::clamp<int>(info.orientation, 1, 8);
            photo.hasMorePictures = info.have_animation != 0;
            photo.quality = 90;
            break;
        case JXL_DEC_COLOR_ENCODING:
            // A lossy file is decoded to linear light unless asked, which 8 bits can't hold.
            if (JxlColorEncoding srgb{.color_space =
                                          info.num_color_channels == 1 ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB,
                                      .white_point = JXL_WHITE_POINT_D65,
                                      .white_point_xy = {},
                                      .primaries = JXL_PRIMARIES_SRGB,
                                      .primaries_red_xy = {},
                                      .primaries_green_xy = {},
                                      .primaries_blue_xy = {},
                                      .transfer_function = JXL_TRANSFER_FUNCTION_SRGB,
                                      .gamma = 0,
                                      .rendering_intent = JXL_RENDERING_INTENT_RELATIVE};
                info.uses_original_profile != 0 ||
                JxlDecoderSetPreferredColorProfile(decoder, &srgb) != JXL_DEC_SUCCESS)
                photo.profile = profileOfJpegXl(decoder);
            break;
        case JXL_DEC_NEED_IMAGE_OUT_BUFFER:
            photo.pixels.create(static_cast<int>(info.ysize), static_cast<int>(info.xsize), CV_8UC4);
            if (JxlDecoderSetImageOutBuffer(decoder, &rgba, photo.pixels.data, 4 * photo.pixels.total()) !=
                JXL_DEC_SUCCESS)
                file.failAsDamaged("its sizes disagree");
            break;
        case JXL_DEC_FULL_IMAGE:
            cv::cvtColor(photo.pixels, photo.pixels, cv::COLOR_RGBA2BGRA);
            return photo;
        case JXL_DEC_NEED_MORE_INPUT:
            file.failAsCutShort();
        default:
            file.failAsDamaged("its pixels don't decode");
        }
    }
}

} // namespace mien
