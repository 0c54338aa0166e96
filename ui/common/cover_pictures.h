#pragma once

#include "vision/hiding/cover.h"

namespace mien {

/// The names of Mien's own pictures for covers.
constexpr std::array<const char*, 4> ownCoverPictures{"smile", "flower", "cat", "person"};

/// Loads the style's picture, if its fill has one: one of Mien's own, an SVG drawing or a photo. Needs a
/// QGuiApplication. Throws Error.
CoverStyle withPictureLoaded(CoverStyle style);

} // namespace mien
