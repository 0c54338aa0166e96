#include "models/nets/iris_net.h"

#include <algorithm>

namespace mien {
namespace {

/// The published graph numbers its convolutions in order, and leaves the first without a number.
Filter readIrisUnit(const Weights& weights, int number, int size, int inputs, int outputs) {
    const std::string model = "StatefulPartitionedCall/model/";
    const std::string suffix = number == 0 ? "" : '_' + std::to_string(number);
    const std::string unit = model + "conv2d" + suffix;
    Filter filter = readKernel(weights, unit + "/Conv2D_weights", unit + "/Conv2D_bn_offset", size, inputs, outputs);
    filter.slopes = weights.values(model + "p_re_lu" + suffix + "/Neg", {1, 1, outputs});
    return std::move(filter).with(Activation::Prelu);
}

std::string unnamedTensor(int number) {
    return "unknown_" + std::to_string(number);
}

} // namespace

IrisNet::IrisNet(const Weights& weights, const Kernels& kernels)
    : opening_(kernels, readIrisUnit(weights, 0, 3, 3, 64), 2, Padding::Same) {
    int unit = 1;
    const auto readBlock = [&](int inputs, int outputs, int stride, int depthwise) -> Bottleneck {
        const int middle = outputs / 2;
        return {{kernels, readIrisUnit(weights, unit++, stride, inputs, middle), stride},
                {kernels, readDepthwise(weights, unnamedTensor(depthwise), middle), 1},
                {kernels, readIrisUnit(weights, unit++, 1, middle, outputs)}};
    };
    for (int block = 0; block < 10; ++block)
        trunk_.push_back(
            readBlock(block <= 4 ? 64 : 128, block < 4 ? 64 : 128, block % 5 == 4 ? 2 : 1, 12 + 13 * block));
    for (int head = 0; head < 2; ++head) {
        std::vector<Bottleneck> blocks;
        blocks.reserve(8);
        for (int block = 0; block < 8; ++block)
            blocks.push_back(readBlock(128, 128, block % 3 == 2 ? 2 : 1, 149 - head + 26 * block));
        const Filter points = readKernel(weights, unnamedTensor(344 + 2 * head), unnamedTensor(345 + 2 * head), 2, 128,
                                         3 * (head == 0 ? contourPoints : irisPoints));
        heads_.push_back({std::move(blocks), {kernels, points}});
    }
}

IrisNet::Output IrisNet::forward(const Tensor& eye, Workspace& workspace) const {
    requireInput(eye, format);
    const FeatureMap shared = runBlocks(trunk_, run({&opening_}, eye, workspace), workspace);
    Output output{};
    float* next = output.data();
    for (const Head& head : heads_) {
        const FeatureMap points = run({&head.points}, runBlocks(head.blocks, shared, workspace), workspace);
        next = std::copy_n(points.data, points.channels, next);
    }
    return output;
}

} // namespace mien
