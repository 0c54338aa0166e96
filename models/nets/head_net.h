#pragma once

#include "models/core/pooling.h"
#include "models/core/winograd_convolution.h"
#include "models/nets/common.h"

namespace mien {

/// The smallest YOLOv9, trained to find heads from any side, and parts of the body.
class HeadNet {
public:
    /// The picture's sides are multiples of `side`.
    static constexpr InputFormat format{32, {0, 0, 0}, 1 / 255.0F};
    static constexpr std::array strides{8, 16, 32};

    /// A cell starts with the logits of this many distances, in strides from its centre, for each of a box's left, top,
    /// right and bottom. The box is that of whichever class the cell scores.
    static constexpr int bins = 16;
    /// The channels of some classes' logits.
    enum Channel { head = 69, face, eye, nose, mouth, ear, hand, channels = 79 };

    explicit HeadNet(const Weights& weights, const Kernels& kernels = bestKernels());

    /// A map for each stride.
    std::array<FeatureMap, 3> forward(const Tensor& picture, Workspace& workspace) const;

private:
    /// Splits its map in two, sends one half through residual pairs of 3x3 layers, and joins the halves again.
    struct Branch {
        Convolution split;
        std::vector<WinogradConvolution> pairs;
        Convolution join;
        WinogradConvolution closing;
    };

    /// Joins the two halves of its first layer's map, and the results of two branches that follow each other.
    struct Block {
        Convolution split;
        std::array<Branch, 2> branches;
        Convolution join;
    };

    /// Turns a map of features into cells. Its four groups each give one side of the box.
    struct Scorer {
        WinogradConvolution opening;
        std::vector<std::pair<WinogradConvolution, Convolution>> groups; ///< the four sides, and then the classes
    };

    class Reader;
    explicit HeadNet(const Reader& read);

    FeatureMap through(const Block& block, const Tensor& input, Workspace& workspace) const;
    void runBranch(const Tensor& output, const Branch& branch, const Tensor& input, Workspace& workspace) const;
    FeatureMap score(const Scorer& scorer, const Tensor& features, Workspace& workspace) const;

    int lanes_;
    AveragePool smooth_;
    MaxPool widen_;
    std::array<Convolution, 3> stem_;
    std::array<WinogradConvolution, 2> stemBranches_;
    Convolution stemJoin_;
    std::array<Convolution, 5> halvings_; ///< three of the backbone, and two of the neck
    std::array<Block, 7> blocks_;         ///< three of the backbone, two up the neck, and two down
    Convolution pyramidSplit_;
    Convolution pyramidJoin_;
    std::array<Scorer, 3> scorers_;
};

} // namespace mien
