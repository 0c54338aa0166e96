#include "models/nets/embedding_net.h"

#include "models/core/winograd_convolution.h"

#include <algorithm>

namespace mien {
namespace {

struct BlockSpec {
    const char* name;
    int channels;
    bool halves;
    int side; ///< of the map that its convolutions write
};

constexpr std::array<BlockSpec, 14> blockSpecs{{{"conv32_1", 32, false, 35},
                                                {"conv32_2", 32, false, 35},
                                                {"conv32_3", 32, false, 35},
                                                {"conv64_down", 64, true, 17},
                                                {"conv64_1", 64, false, 17},
                                                {"conv64_2", 64, false, 17},
                                                {"conv64_3", 64, false, 17},
                                                {"conv128_down", 128, true, 8},
                                                {"conv128_1", 128, false, 8},
                                                {"conv128_2", 128, false, 8},
                                                {"conv256_down", 256, true, 3},
                                                {"conv256_1", 256, false, 4},
                                                {"conv256_2", 256, false, 4},
                                                {"conv256_down_out", 256, true, 1}}};

Filter readScaled(const Weights& weights, const std::string& name, int size, int inputs, int outputs) {
    Filter filter = readKernel(weights, name + "/conv/filters", name + "/conv/bias", size, inputs, outputs);
    filter.foldAffine(weights.values(name + "/scale/weights", {outputs}),
                      weights.values(name + "/scale/biases", {outputs}));
    return std::move(filter).with(Activation::Relu);
}

/// The cheapest way to run a padded 3x3 convolution on a map of this side.
std::unique_ptr<Layer> sameSizeLayer(const Kernels& kernels, Filter filter, int side) {
    if (side == 1) {
        // Every tap but the middle one falls on padding.
        const std::ptrdiff_t tapSize = std::ptrdiff_t{filter.inputs} * filter.outputs;
        filter.weights = {filter.weights.begin() + 4 * tapSize, filter.weights.begin() + 5 * tapSize};
        filter.height = filter.width = 1;
    }
    if (side <= 3)
        return std::make_unique<Convolution>(kernels, filter, 1, Padding::Same);
    const int tile = side > 20 ? 4 : side > 8 ? 3 : 2;
    return std::make_unique<WinogradConvolution>(kernels, filter, tile, Padding::Same);
}

} // namespace

EmbeddingNet::EmbeddingNet(const Weights& weights, const Kernels& kernels)
    : entry_(kernels, readScaled(weights, "conv32_down", 7, 3, 32), 2), entryPool_(kernels, 3, Padding::Valid),
      halve_(kernels, 2), dense_(kernels, readMatrix(weights, "fc", "", 256, outputs)) {
    int inputs = 32;
    for (const BlockSpec& spec : blockSpecs) {
        const std::string name = spec.name;
        Filter first = readScaled(weights, name + "/conv1", 3, inputs, spec.channels);
        Filter second = readScaled(weights, name + "/conv2", 3, spec.channels, spec.channels);
        blocks_.push_back({spec.halves ? std::make_unique<Convolution>(kernels, first, 2)
                                       : sameSizeLayer(kernels, std::move(first), spec.side),
                           sameSizeLayer(kernels, std::move(second), spec.side)});
        inputs = spec.channels;
    }
}

FeatureMap EmbeddingNet::forward(const Tensor& chip, Workspace& workspace) const {
    requireInput(chip, format);
    FeatureMap x = run({&entry_, &entryPool_}, chip, workspace);
    for (const Block& block : blocks_) {
        const FeatureMap y = run({block.first.get()}, x, workspace);
        if (y.height != x.height) {
            // The shortcut is padded with zero channels. It may also be a pixel larger than y. That border is a mean of
            // rectified values, so it needs no ReLU.
            const Shape halved = halve_.outputShape(x);
            FeatureMap shortcut = workspace.allocate({halved.height, halved.width, y.channels});
            shortcut.fillWithZeros();
            runInto(shortcut, {&halve_}, x, workspace);
            x = std::move(shortcut);
        }
        const Tensor sum = x.crop(0, 0, y.height, y.width);
        runInto(sum, {block.second.get()}, y, workspace, sum);
    }
    return run({&halve_, &dense_}, x, workspace);
}

} // namespace mien
