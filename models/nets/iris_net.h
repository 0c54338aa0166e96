#pragma once

#include "models/nets/bottleneck.h"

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
    struct Head {
        std::vector<Bottleneck> blocks;
        Convolution points;
    };

    Convolution opening_;
    std::vector<Bottleneck> trunk_;
    std::vector<Head> heads_;
};

} // namespace mien
