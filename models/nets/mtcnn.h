#pragma once

#include "models/core/pooling.h"
#include "models/core/winograd_convolution.h"
#include "models/nets/common.h"

namespace mien {

// MTCNN's three networks. They were trained on transposed pictures, but take upright pictures here, because their
// kernels are transposed on loading.

/// R-Net's or O-Net's output for one crop. All positions are fractions of the crop.
struct Verdict {
    float probability = 0;
    std::array<float, 4> offsets{}; ///< left, top, right, bottom
    std::array<float, 10> points{}; ///< O-Net only: five x, then five y; eyes, nose, mouth corners
};

/// Scores every 12 px cell of a picture, at a stride of 2 px.
class PNet {
public:
    static constexpr InputFormat format{12, {127.5F, 127.5F, 127.5F}, 1.0F / 128};
    static constexpr int cellStride = 2;

    explicit PNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// Six channels a cell: the logits of "no face" and "face", then the four offsets.
    FeatureMap forward(const Tensor& picture, Workspace& workspace) const;

private:
    Convolution conv1_;
    MaxPool pool_;
    WinogradConvolution conv2_;
    WinogradConvolution conv3_;
    Convolution heads_;
};

class RNet {
public:
    static constexpr InputFormat format{24, PNet::format.mean, PNet::format.scale};

    explicit RNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// `crops` holds one crop for each verdict, one below the other.
    void forward(const Tensor& crops, std::span<Verdict> verdicts, Workspace& workspace) const;

private:
    Convolution conv1_;
    MaxPool pool1_;
    WinogradConvolution conv2_;
    MaxPool pool2_;
    Convolution conv3_;
    Convolution dense_;
    Convolution heads_;
};

class ONet {
public:
    static constexpr InputFormat format{48, PNet::format.mean, PNet::format.scale};

    explicit ONet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// `crops` holds one crop for each verdict, one below the other.
    void forward(const Tensor& crops, std::span<Verdict> verdicts, Workspace& workspace) const;

private:
    Convolution conv1_;
    MaxPool pool1_;
    WinogradConvolution conv2_;
    MaxPool pool2_;
    WinogradConvolution conv3_;
    MaxPool pool3_;
    Convolution conv4_;
    Convolution dense_;
    Convolution heads_;
};

} // namespace mien
