#include "vision/base/locations.h"
#include "vision/media/photos/colour.h"
#include "vision/media/photos/decoders.h"
#include "vision/media/photos/photo.h"
#include "vision/media/photos/photo_format.h"

#include <libheif/heif.h>
#include <opencv2/imgproc.hpp>

#include <fstream>

namespace mien {
namespace {

template <typename Object, auto Release>
using HeifOwned = std::unique_ptr<Object, decltype([](Object* object) { Release(object); })>;

void checkHeif(const PhotoFile& file, const heif_error& error) {
    if (error.code == heif_error_Ok)
        return;
    constexpr std::uint32_t firstToReadToneMaps = 0x01'12'00'00; // 1.18
    if (std::ifstream stream(file.path, std::ios::binary);
        heif_get_version_number() < firstToReadToneMaps && headOf(stream, 1 << 16).find("tmap") != std::string::npos)
        throw Error("%1 is a kind of HEIC that needs libheif 1.18, and this system has %2. Build Mien with ./run while "
                    "online, or use one of its packages.",
                    {file.name, heif_get_version()});
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error)
        throw Error("%1 needs a decoder that this system's libheif lacks. On Debian, install libheif-plugin-libde265 "
                    "and libheif-plugin-dav1d.",
                    {file.name});
    if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype)
        file.failAsUnsupported(std::string("a variant of HEIF (") + error.message + ')');
    file.failAsDamaged(error.message);
}

cv::Mat pixelsOfHeif(const heif_image& image, int channels, bool isDeep) {
    int stride = 0;
    const std::uint8_t* plane = heif_image_get_plane_readonly(&image, heif_channel_interleaved, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(&image, heif_channel_interleaved);
    cv::Mat pixels;
    cv::Mat(heif_image_get_height(&image, heif_channel_interleaved),
            heif_image_get_width(&image, heif_channel_interleaved), isDeep ? CV_16UC(channels) : CV_8UC(channels),
            const_cast<std::uint8_t*>(plane), stride)
        .convertTo(pixels, CV_8U, isDeep ? 255.0 / ((1 << bits) - 1) : 1);
    cv::cvtColor(pixels, pixels, channels == 4 ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
    return pixels;
}

void convertBySignal(const heif_image_handle& handle, cv::Mat& pixels) {
    heif_color_profile_nclx* found = nullptr;
    heif_image_handle_get_nclx_color_profile(&handle, &found);
    const HeifOwned<heif_color_profile_nclx, heif_nclx_color_profile_free> signal(found);
    if (!signal)
        return;
    cv::Mat colours = pixels;
    if (pixels.channels() == 4)
        cv::cvtColor(pixels, colours, cv::COLOR_BGRA2BGR);
    SignalColours(signal->color_primaries, signal->transfer_characteristics).convert(colours);
    if (pixels.channels() == 4)
        cv::mixChannels(colours, pixels, {0, 0, 1, 1, 2, 2});
}

} // namespace

StoredPhoto decodeHeif(const PhotoFile& file) {
    // Initialised once, since loading libheif's plug-ins isn't thread-safe.
    [[maybe_unused]] static const heif_error started = [] {
        const heif_error status = heif_init(nullptr);
        std::error_code error;
        const std::filesystem::path own = pluginFolder() / "heif";
        return is_directory(own, error) ? heif_load_plugins(own.c_str(), nullptr, nullptr, 0) : status;
    }();
    const HeifOwned<heif_context, heif_context_free> context(heif_context_alloc());
    checkHeif(file, heif_context_read_from_file(context.get(), file.path.c_str(), nullptr));
    heif_image_handle* primary = nullptr;
    checkHeif(file, heif_context_get_primary_image_handle(context.get(), &primary));
    const HeifOwned<heif_image_handle, heif_image_handle_release> handle(primary);
    file.requireSize(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

    const bool hasAlpha = heif_image_handle_has_alpha_channel(primary) != 0;
    const bool isDeep = heif_image_handle_get_luma_bits_per_pixel(primary) > 8;
    const heif_chroma layout =
        isDeep ? (hasAlpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
               : (hasAlpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    heif_image* decoded = nullptr;
    checkHeif(file, heif_decode_image(primary, &decoded, heif_colorspace_RGB, layout, nullptr));
    const HeifOwned<heif_image, heif_image_release> image(decoded);

    StoredPhoto photo{.pixels = pixelsOfHeif(*image, hasAlpha ? 4 : 3, isDeep),
                      .profile = std::vector<unsigned char>(heif_image_handle_get_raw_color_profile_size(primary)),
                      .quality = 90,
                      .hasMorePictures = heif_context_get_number_of_top_level_images(context.get()) > 1};
    if (hasAlpha && heif_image_handle_is_premultiplied_alpha(primary) != 0)
        cv::cvtColor(photo.pixels, photo.pixels, cv::COLOR_mRGBA2RGBA);
    if (photo.profile.empty())
        convertBySignal(*primary, photo.pixels);
    else
        checkHeif(file, heif_image_handle_get_raw_color_profile(primary, photo.profile.data()));
    return photo;
}

void preferBundledPhotoDecoders() {
    const std::filesystem::path plugins = programFolder().parent_path() / "lib/plugins/heif";
    if (std::error_code error; std::filesystem::is_directory(plugins, error))
        setenv("LIBHEIF_PLUGIN_PATH", plugins.c_str(), 1);
}

} // namespace mien
