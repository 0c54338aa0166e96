#pragma once

#include "vision/faces/picture.h"

namespace mien {

class Workspace;
struct Networks;

/// Two passes: the tiny network on the detector's box, then the full one on the level square about those points.
/// A `guess` that still fits the detection stands in for the first.
Landmarks findLandmarks(const Networks& networks, const Picture& picture, const Detection& detection,
                        const Landmarks* guess, Workspace& workspace);

} // namespace mien
