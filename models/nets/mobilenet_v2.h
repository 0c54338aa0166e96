#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

#include <optional>

namespace mien {

/// A classifier that the user trained: MobileNetV2 at 224 px, of any width, followed by Dense layers. Tensors may be
/// named as in TF-Hub or as in Keras, which Teachable Machine uses too.
class MobileNetV2 {
public:
    static constexpr InputFormat format{224, {127.5F, 127.5F, 127.5F}, 1.0F / 127.5F};
    static constexpr int widestLayer = 4096;

    explicit MobileNetV2(const Weights& weights, const Kernels& kernels = bestKernels());

    int classes() const { return classes_; }

    /// Returns a 1x1 map whose channels are the classes' logits.
    FeatureMap forward(const Tensor& picture, Workspace& workspace) const;

private:
    std::vector<InvertedResidual> blocks_;
    std::optional<Convolution> features_;
    AveragePool mean_;
    std::vector<Convolution> dense_;
    int classes_ = 0;
};

} // namespace mien
