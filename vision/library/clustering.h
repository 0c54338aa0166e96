#pragma once

#include "vision/library/photo_index.h"

#include <stop_token>

namespace mien {

/// Gives each face its cluster, by average linkage, so no single face can chain two people together. Poor faces stay
/// alone, and faces that often share a photo stay apart. Throws Cancelled.
void cluster(Album& album, const std::stop_token& stop = {}, Strictness strictness = Strictness::Balanced);

/// Two clusters that nearly joined, each by one of its faces.
struct NearPair {
    float margin;
    std::size_t face;
    std::size_t other;
};

/// The most alike first. Throws Cancelled.
std::vector<NearPair> nearPairsIn(const Album& album, const std::stop_token& stop = {});

/// Clusters the album of one index, unless it has stored clusters that serve. Only balanced ones are stored.
void clusterIfNeeded(Album& album, PhotoIndex& index, Strictness strictness, const std::stop_token& stop);

} // namespace mien
