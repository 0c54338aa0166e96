#pragma once

#include "models/nets/common.h"

namespace mien {

/// The residual block of MediaPipe's networks: a reduction of the channels, a depthwise convolution and a 1x1
/// expansion. If the reduction has stride 2, the residual is the input's 2x2 maximum, with zeros for any new channels.
struct Bottleneck {
    Convolution reduce;
    DepthwiseConvolution depthwise;
    Convolution restore;
};

FeatureMap runBlocks(std::span<const Bottleneck> blocks, const Tensor& input, Workspace& workspace);

} // namespace mien
