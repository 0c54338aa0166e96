#include "vision/media/video/projection.h"

extern "C" {
#include <libavutil/spherical.h>
}

namespace mien {
namespace {

const AVSphericalMapping* mappingOf(const AVStream& video) {
    return reinterpret_cast<const AVSphericalMapping*>(ffmpeg::sideDataOf(video, AV_PKT_DATA_SPHERICAL).data());
}

} // namespace

bool wrapsAround(const AVStream& video) {
    const AVSphericalMapping* mapping = mappingOf(video);
    return mapping && (mapping->projection == AV_SPHERICAL_EQUIRECTANGULAR ||
                       (mapping->projection == AV_SPHERICAL_EQUIRECTANGULAR_TILE && mapping->bound_left == 0 &&
                        mapping->bound_right == 0));
}

std::optional<Error> copyProjection(const AVStream& video, AVStream& copy, const Muxer& muxer) {
    for (const AVPacketSideDataType type : {AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D})
        if (const std::span<const std::uint8_t> bytes = ffmpeg::sideDataOf(video, type); !bytes.empty())
            ffmpeg::addSideData(copy, type, bytes);
    if (!mappingOf(video) || std::string_view(muxer.container().name) != "mov")
        return std::nullopt;
    return Error("%1 lacks the tags of a 360° video, and will play flat. An .mp4 or .mkv would keep them.",
                 {muxer.target()});
}

} // namespace mien
