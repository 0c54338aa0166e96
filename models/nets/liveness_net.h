#pragma once

#include "models/nets/common.h"

#include <optional>

namespace mien {

/// MiniFASNet, V2 or V1SE, which tells a person from a print or a screen. It was pruned, so the widths of its blocks
/// are read from the weights.
class LivenessNet {
public:
    static constexpr InputFormat format{80, {0, 0, 0}, 1, true};
    static constexpr int personClass = 1;

    explicit LivenessNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// Returns a 1x1 map of three logits.
    FeatureMap forward(const Tensor& crop, Workspace& workspace) const;

private:
    /// Weighs each channel of a block's result by what the whole map holds.
    struct Gate {
        Convolution squeeze;
        Convolution excite;
    };
    struct Block {
        InvertedResidual layers;
        std::optional<Gate> gate;
    };

    static FeatureMap runGated(const InvertedResidual& layers, const Gate& gate, const Tensor& input,
                               Workspace& workspace);

    Convolution opening_;
    DepthwiseConvolution openingDepthwise_;
    std::vector<Block> blocks_;
    Convolution features_;
    Convolution classes_;
};

} // namespace mien
