#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

namespace mien {

/// A detector that scores the cells of a picture at three strides, in one pass.
class YuNet {
public:
    /// The picture's sides are multiples of `side`.
    static constexpr InputFormat format{32, {0, 0, 0}, 1, true};
    static constexpr std::array strides{8, 16, 32};

    /// The first channel of each of a cell's outputs. `box` is the centre's offset from the cell's corner, then the
    /// logarithm of the size. `points` are five offsets from that corner. All lengths are in strides.
    enum Channel { faceLogit = 0, objectLogit = 1, box = 2, points = 6 };

    explicit YuNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// A map for each stride.
    std::array<FeatureMap, 3> forward(const Tensor& picture, Workspace& workspace) const;

private:
    struct Unit {
        Convolution pointwise;
        DepthwiseConvolution depthwise;
    };

    Convolution entry_;
    MaxPool pool_;
    std::vector<Unit> units_; ///< eleven of the backbone, three of the neck, three before the heads, and the heads
};

} // namespace mien
