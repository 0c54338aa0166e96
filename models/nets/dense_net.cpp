#include "models/nets/dense_net.h"

#include <algorithm>

namespace mien {
namespace {

int blockWidth(int block) {
    return 32 << block;
}

struct SeparableFilters {
    Filter depthwise;
    Filter pointwise;
};

/// From a block's third layer on, an all-zero kernel only adds its bias, so it is folded into the layer before.
std::vector<SeparableFilters> readBlock(const Weights& weights, int block, int layers) {
    std::vector<SeparableFilters> filters;
    for (int index = block == 0 ? 1 : 0; index < layers; ++index) {
        const std::string name = "dense" + std::to_string(block) + "/conv" + std::to_string(index);
        const int inputs = blockWidth(index == 0 ? block - 1 : block);
        Filter pointwise =
            readKernel(weights, name + "/pointwise_filter", name + "/bias", 1, inputs, blockWidth(block));
        if (index > 1 && std::all_of(pointwise.weights.begin(), pointwise.weights.end(), std::logical_not())) {
            std::vector<float>& bias = filters.back().pointwise.bias;
            std::transform(bias.begin(), bias.end(), pointwise.bias.begin(), bias.begin(), std::plus());
        } else {
            filters.push_back({readDepthwise(weights, name + "/depthwise_filter", inputs), std::move(pointwise)});
        }
    }
    return filters;
}

} // namespace

DenseNet::DenseNet(const Weights& weights, Size size, int outputs, const Kernels& kernels)
    : entry_(kernels, readKernel(weights, "dense0/conv0/filters", "dense0/conv0/bias", 3, 3, 32).with(Activation::Relu),
             2, Padding::Same),
      mean_(kernels, format.side >> static_cast<int>(size)),
      dense_(kernels, readMatrix(weights, "fc/weights", "fc/bias", blockWidth(static_cast<int>(size) - 1), outputs)) {
    const int count = static_cast<int>(size);
    for (int block = 0; block < count; ++block) {
        std::vector<SeparableFilters> filters = readBlock(weights, block, count);
        // Within a block the running sum stays unrectified, and each layer rectifies it as it reads.
        bool inputIsRectified = true;
        for (SeparableFilters& layer : filters) {
            const bool opens = block > 0 && &layer == &filters.front();
            const bool rectifies = opens || &layer == &filters.back();
            layer.pointwise.activation = rectifies ? Activation::Relu : Activation::None;
            steps_.push_back(
                {{{kernels, layer.depthwise, opens ? 2 : 1, !inputIsRectified}, {kernels, layer.pointwise}}, !opens});
            inputIsRectified = rectifies;
        }
    }
}

FeatureMap DenseNet::forward(const Tensor& face, Workspace& workspace) const {
    requireInput(face, format);
    FeatureMap sum = run({&entry_}, face, workspace);
    for (const auto& [layer, addsToInput] : steps_)
        sum = run({&layer.depthwise, &layer.pointwise}, sum, workspace, addsToInput ? Tensor(sum) : Tensor());
    return run({&mean_, &dense_}, sum, workspace);
}

} // namespace mien
