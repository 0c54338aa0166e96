#pragma once

#include "vision/base/error.h"
#include "vision/media/video/muxer.h"

// The tags by which a player shows a video as a sphere, or in stereo.
namespace mien {

/// Whether the track is a whole equirectangular picture, whose left and right edges meet.
bool wrapsAround(const AVStream& video);

/// Call it once the copy's track has its codec. Returns a warning if the container can't hold the tags.
std::optional<Error> copyProjection(const AVStream& video, AVStream& copy, const Muxer& muxer);

} // namespace mien
