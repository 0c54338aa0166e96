#pragma once

#include "vision/library/album.h"

#include <stop_token>

namespace mien {

/// Gives each face its cluster, by average linkage: two clusters join while their faces match on average, so no one
/// face can chain two people together. Poor faces stay alone, and those of one photo apart. Throws Cancelled.
void cluster(Album& album, const std::stop_token& stop = {});

} // namespace mien
