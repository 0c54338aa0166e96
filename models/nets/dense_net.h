#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

namespace mien {

/// The body that the landmark and expression networks share: blocks of densely summed separable convolutions.
class DenseNet {
public:
    /// x0, y0, x1, ... of 68 points, as fractions of the input.
    static constexpr int landmarkOutputs = 136;
    /// Logits of neutral, happy, sad, angry, fearful, disgusted and surprised.
    static constexpr int expressionOutputs = 7;
    static constexpr InputFormat format{112, faceMean, 1.0F / 255};

    /// Three blocks of three layers, or four of four.
    enum class Size { Tiny = 3, Full = 4 };

    DenseNet(const Weights& weights, Size size, int outputs, const Kernels& kernels = bestKernels());

    /// Returns a 1x1 map whose channels are the outputs.
    FeatureMap forward(const Tensor& face, Workspace& workspace) const;

private:
    struct Step {
        Separable layer;
        bool addsToInput;
    };

    Convolution entry_;
    std::vector<Step> steps_;
    AveragePool mean_;
    Convolution dense_;
};

} // namespace mien
