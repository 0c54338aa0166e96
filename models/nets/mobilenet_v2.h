#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

#include <optional>

namespace mien {

/// A classifier that the user trained: TF-Hub's MobileNetV2 at 224 px, of any width, under one Keras Dense layer.
class MobileNetV2 {
public:
    static constexpr InputFormat format{224, {127.5F, 127.5F, 127.5F}, 1.0F / 127.5F};
    static constexpr int widestLayer = 4096;

    explicit MobileNetV2(const Weights& weights, const Kernels& kernels = bestKernels());

    int classes() const { return classes_; }

    /// One pixel, whose channels are the logits of the Dense layer.
    FeatureMap forward(const Tensor& picture, Workspace& workspace) const;

private:
    struct Block {
        Convolution expand; ///< in the first block, the network's opening 3x3 convolution
        DepthwiseConvolution depthwise;
        Convolution project;
        bool addsToInput;
    };

    std::vector<Block> blocks_;
    std::optional<Convolution> features_;
    AveragePool mean_;
    std::optional<Convolution> classifier_;
    int classes_ = 0;
};

} // namespace mien
