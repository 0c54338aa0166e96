#pragma once

#include "models/core/convolution.h"
#include "vision/faces/face.h"

namespace mien {

/// Whether the numbers could be a face's: finite, and neither all near zero nor enormous.
bool isPlausible(const Descriptor& descriptor);

Descriptor unitLength(const Descriptor& descriptor);

/// The distance between unit vectors with this dot product.
inline float distanceFromCosine(float cosine) {
    return std::sqrt(std::max(2 - 2 * cosine, 0.0F));
}

/// A layer whose outputs are the dot products of its 128 inputs with each descriptor at unit length.
Convolution cosinesWith(std::span<const Descriptor> descriptors);

/// Some regions of descriptor space are crowded, and strangers there look alike. This gives each descriptor's mean
/// distance, at unit length, to the three nearest of the fitted centres of unrelated faces: less is more crowded.
std::vector<float> crowdingOf(std::span<const Descriptor> descriptors, Workspace& workspace);

} // namespace mien
