#pragma once

#include "models/nets/common.h"

namespace mien {

/// A MobileFaceNet with twice the channels, and a dense layer over its whole last map.
class WideFaceNet {
public:
    static constexpr InputFormat format{112, {127.5F, 127.5F, 127.5F}, 1 / 127.5F};
    static constexpr int outputs = 512;

    explicit WideFaceNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// Returns a 1x1 map whose channels are the embedding, at unit length.
    FeatureMap forward(const Tensor& face, Workspace& workspace) const;

private:
    Convolution opening_;
    DepthwiseConvolution openingDepthwise_;
    std::vector<InvertedResidual> blocks_;
    Convolution features_;
    Convolution narrowing_;
    Convolution dense_;
};

} // namespace mien
