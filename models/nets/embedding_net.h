#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

#include <memory>

namespace mien {

/// dlib's 29-layer residual network.
class EmbeddingNet {
public:
    static constexpr InputFormat format{150, faceMean, 1.0F / 256};
    static constexpr int outputs = 128;

    explicit EmbeddingNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// Returns a 1x1 map whose channels are the embedding. It is not normalised to unit length.
    FeatureMap forward(const Tensor& chip, Workspace& workspace) const;

private:
    struct Block {
        std::unique_ptr<Layer> first;
        std::unique_ptr<Layer> second;
    };

    Convolution entry_;
    MaxPool entryPool_;
    std::vector<Block> blocks_;
    AveragePool halve_;
    Convolution dense_;
};

} // namespace mien
