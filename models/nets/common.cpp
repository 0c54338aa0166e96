#include "models/nets/common.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mien {
namespace {

std::vector<float> readBias(const Weights& weights, const std::string& name, int outputs) {
    return name.empty() ? std::vector<float>() : weights.values(name, {outputs});
}

} // namespace

void requireInput(const Tensor& input, const InputFormat& format, std::size_t count) {
    require(Shape(input) == Shape{format.side * static_cast<int>(count), format.side, 3},
            "the input doesn't have the network's shape");
}

void softmax(std::span<float> logits) {
    const float largest = *std::max_element(logits.begin(), logits.end());
    float sum = 0;
    for (float& value : logits)
        sum += value = std::exp(value - largest);
    for (float& value : logits)
        value /= sum;
}

void scaleToUnitLength(std::span<float> values) {
    const float factor = 1 / std::sqrt(std::transform_reduce(values.begin(), values.end(), values.begin(), 1e-18F));
    for (float& value : values)
        value *= factor;
}

Filter readKernel(const Weights& weights, const std::string& name, const std::string& bias, int size, int inputs,
                  int outputs) {
    return {size,
            size,
            inputs,
            outputs,
            weights.values(name, {size, size, inputs, outputs}),
            readBias(weights, bias, outputs)};
}

Filter readMatrix(const Weights& weights, const std::string& name, const std::string& bias, int inputs, int outputs) {
    return {1, 1, inputs, outputs, weights.values(name, {inputs, outputs}), readBias(weights, bias, outputs)};
}

Filter readNumbered(const Weights& weights, int number, int size, int inputs, int outputs) {
    const std::string name = "conv" + std::to_string(number);
    Filter filter = readKernel(weights, name + "/kernel", name + "/bias", size, inputs, outputs);
    if (!weights.contains(name + "/slopes"))
        return filter;
    filter.slopes = weights.values(name + "/slopes", {outputs});
    return std::move(filter).with(Activation::Prelu);
}

Filter readDepthwise(const Weights& weights, const std::string& name, int channels) {
    return {3, 3, 1, channels, weights.values(name, {3, 3, channels, 1})};
}

FeatureMap runBlocks(std::span<const InvertedResidual> blocks, const Tensor& input, Workspace& workspace) {
    FeatureMap x;
    for (const InvertedResidual& block : blocks) {
        const Tensor from = x.data ? Tensor(x) : input;
        x = run({&block.expand, &block.depthwise, &block.project}, from, workspace,
                block.addsToInput ? from : Tensor());
    }
    return x;
}

} // namespace mien
