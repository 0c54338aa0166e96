#pragma once

#include "models/core/pooling.h"
#include "models/nets/common.h"

namespace mien {

/// Finds the lids and the iris in a crop of the eye on the picture's left.
class IrisNet {
public:
    static constexpr InputFormat format{64, {0, 0, 0}, 1.0F / 255};
    static constexpr int contourPoints = 71;
    static constexpr int irisPoints = 5;

    /// x, y and depth in the input's pixels: the contours, then the iris's centre and four points of its rim.
    using Output = std::array<float, std::size_t{3} * (contourPoints + irisPoints)>;

    explicit IrisNet(const Weights& weights, const Kernels& kernels = bestKernels());

    Output forward(const Tensor& eye, Workspace& workspace) const;

private:
    /// A residual block: a reduction of the channels, a depthwise convolution and a 1x1 expansion.
    struct Bottleneck {
        Convolution reduce;
        DepthwiseConvolution depthwise;
        Convolution restore;
    };

    struct Head {
        std::vector<Bottleneck> blocks;
        Convolution points;
    };

    FeatureMap runAll(std::span<const Bottleneck> blocks, const Tensor& input, Workspace& workspace) const;

    Convolution opening_;
    MaxPool halve_;
    std::vector<Bottleneck> trunk_;
    std::vector<Head> heads_;
};

} // namespace mien
