#include "vision/base/limits.h"
#include "vision/media/photos/decoders.h"

#include <webp/decode.h>
#include <webp/demux.h>

namespace mien {
namespace {

std::span<const unsigned char> webpChunk(const WebPDemuxer* demuxer, const char* name) {
    WebPChunkIterator chunk{};
    WebPDemuxGetChunk(demuxer, name, 1, &chunk);
    return {chunk.chunk.bytes, chunk.chunk.size};
}

} // namespace

StoredPhoto decodeWebP(const PhotoFile& file) {
    // A first picture within the pixel limit never needs more bytes than this.
    std::vector<unsigned char> bytes(
        std::min<std::uintmax_t>(std::filesystem::file_size(file.path), 4 * limits::photoPixels));
    const WebPData data{bytes.data(), std::fread(bytes.data(), 1, bytes.size(), file.open().get())};
    WebPBitstreamFeatures features{};
    constexpr std::size_t headerBytes = 30;
    for (const std::size_t size : {std::min(headerBytes, data.size), data.size})
        if (WebPGetFeatures(data.bytes, size, &features) == VP8_STATUS_OK)
            file.requireSize(features.width, features.height);

    // A partial file is accepted, since what is cut off may be only its metadata.
    WebPDemuxState state{};
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer(WebPDemuxPartial(&data, &state),
                                                                       WebPDemuxDelete);
    WebPIterator first{};
    if (state == WEBP_DEMUX_PARSE_ERROR)
        file.failAsDamaged("its chunks are inconsistent");
    if (!demuxer || WebPDemuxGetFrame(demuxer.get(), 1, &first) == 0 || first.complete == 0)
        file.failAsCutShort();

    const std::span<const unsigned char> profile = webpChunk(demuxer.get(), "ICCP");
    StoredPhoto photo{.pixels = cv::Mat::zeros(features.height, features.width, CV_8UC4),
                      .orientation = exifOrientation(webpChunk(demuxer.get(), "EXIF")),
                      .profile = {profile.begin(), profile.end()},
                      .hasMorePictures = first.num_frames > 1};
    cv::Mat part = photo.pixels(cv::Rect(first.x_offset, first.y_offset, first.width, first.height));
    if (!WebPDecodeBGRAInto(first.fragment.bytes, first.fragment.size, part.data, part.dataend - part.data,
                            static_cast<int>(part.step)))
        file.failAsDamaged("its pixels don't decode");
    constexpr int lossy = 1;
    if (features.format == lossy)
        photo.quality = 85;
    return photo;
}

} // namespace mien
