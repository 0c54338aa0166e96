#pragma once

#include "vision/library/album.h"

#include <stop_token>

namespace mien {

/// Gives each face its cluster, by average linkage, so no single face can chain two people together. Poor faces stay
/// alone, and faces that often share a photo stay apart. Throws Cancelled.
void cluster(Album& album, const std::stop_token& stop = {});

} // namespace mien
