#pragma once

#include "models/nets/common.h"

namespace mien {

/// MediaPipe's blend shapes: an MLP-Mixer that reads 52 movements off some vertices of the mesh.
class MovementNet {
public:
    static constexpr int scores = 52;
    /// The vertices that it reads.
    static constexpr std::array vertices{
        0,   1,   4,   5,   6,   7,   8,   10,  13,  14,  17,  21,  33,  37,  39,  40,  46,  52,  53,  54,  55,
        58,  61,  63,  65,  66,  67,  70,  78,  80,  81,  82,  84,  87,  88,  91,  93,  95,  103, 105, 107, 109,
        127, 132, 133, 136, 144, 145, 146, 148, 149, 150, 152, 153, 154, 155, 157, 158, 159, 160, 161, 162, 163,
        168, 172, 173, 176, 178, 181, 185, 191, 195, 197, 234, 246, 249, 251, 263, 267, 269, 270, 276, 282, 283,
        284, 285, 288, 291, 293, 295, 296, 297, 300, 308, 310, 311, 312, 314, 317, 318, 321, 323, 324, 332, 334,
        336, 338, 356, 361, 362, 365, 373, 374, 375, 377, 378, 379, 380, 381, 382, 384, 385, 386, 387, 388, 389,
        390, 397, 398, 400, 402, 405, 409, 415, 454, 466, 468, 469, 470, 471, 472, 473, 474, 475, 476, 477};

    using Output = std::array<float, scores>; ///< each from 0 to 1

    explicit MovementNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// `mesh` has x, y and depth of every vertex. Its position and size don't matter, and the depths aren't read.
    Output forward(std::span<const float> mesh, Workspace& workspace) const;

private:
    /// A layer norm, and two dense layers.
    struct Mixer {
        std::vector<float> scale;
        Convolution widen;
        Convolution narrow;
    };

    FeatureMap tokensOf(std::span<const float> mesh, Workspace& workspace) const;

    Convolution toTokens_;
    Convolution toChannels_;
    std::vector<float> firstToken_;
    std::vector<Mixer> mixers_; ///< across the tokens and across the channels, in turns
    Convolution closing_;
};

} // namespace mien
