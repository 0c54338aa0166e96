#pragma once

#include "models/nets/common.h"

namespace mien {

/// An embedding network of inverted residual blocks, trained with an angular margin.
class MobileFaceNet {
public:
    static constexpr InputFormat format{112, {127.5F, 127.5F, 127.5F}, 1.0F / 128};
    static constexpr int outputs = 192;

    explicit MobileFaceNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// Returns a 1x1 map whose channels are the embedding, at unit length.
    FeatureMap forward(const Tensor& face, Workspace& workspace) const;

private:
    std::vector<InvertedResidual> blocks_;
    Convolution features_;
    std::vector<float> globalWeights_; ///< of a depthwise filter as large as the last map
    Convolution dense_;
};

} // namespace mien
