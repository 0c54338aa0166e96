#include "models/nets/mobilenet_v2.h"

#include <algorithm>
#include <cmath>

namespace mien {
namespace {

const std::string root = "MobilenetV2/";

int outputsOf(const Weights& weights, const std::string& name, std::size_t rank) {
    const int outputs = weights.shape(name, rank).back();
    if (outputs > MobileNetV2::widestLayer)
        throw ModelError(weights.file(), "tensor \"" + name + "\" has more than the limit of 4096 outputs");
    return outputs;
}

Filter normalised(Filter filter, const Weights& weights, const std::string& unit, Activation activation) {
    constexpr float epsilon = 1e-3F;
    const auto read = [&](const char* part) { return weights.values(unit + "/BatchNorm/" + part, {filter.outputs}); };
    std::vector<float> scale = read("gamma");
    std::vector<float> shift = read("beta");
    const std::vector<float> mean = read("moving_mean");
    const std::vector<float> variance = read("moving_variance");
    for (int i = 0; i < filter.outputs; ++i) {
        if (variance[i] < 0)
            throw ModelError(weights.file(), "tensor \"" + unit + "/BatchNorm/moving_variance\" is negative");
        scale[i] /= std::sqrt(variance[i] + epsilon);
        shift[i] -= mean[i] * scale[i];
    }
    filter.foldAffine(scale, shift);
    return std::move(filter).with(activation);
}

Filter readUnit(const Weights& weights, const std::string& unit, int size, int inputs, Activation activation) {
    const std::string name = unit + "/weights";
    return normalised(readKernel(weights, name, "", size, inputs, outputsOf(weights, name, 4)), weights, unit,
                      activation);
}

/// Keras numbers its layers as they are made, so the Dense layer is "dense", "dense_1" or whatever it was named.
std::string denseLayerName(const Weights& weights) {
    const std::string suffix = "/kernel";
    std::vector<std::string> names = weights.names();
    std::erase_if(names, [&](const std::string& name) { return !name.ends_with(suffix); });
    if (names.size() != 1)
        throw ModelError(weights.file(), "the model must have one Dense layer, with a tensor such as "
                                         "\"dense_1/kernel\", but has " +
                                             std::to_string(names.size()));
    return names[0].substr(0, names[0].size() - suffix.size());
}

/// The one filter that does what `first` and then `second` do, with no activation between them.
Filter compose(const Filter& first, const Filter& second) {
    const auto transform = [&](const float* from, float* to) {
        for (int middle = 0; middle < second.inputs; ++middle)
            for (int out = 0; out < second.outputs; ++out)
                to[out] += from[middle] * second.weights[middle * second.outputs + out];
    };
    Filter both{.inputs = first.inputs, .outputs = second.outputs, .bias = second.bias};
    both.weights.resize(static_cast<std::size_t>(both.inputs) * both.outputs);
    for (std::size_t in = 0; in < static_cast<std::size_t>(first.inputs); ++in)
        transform(&first.weights[in * first.outputs], &both.weights[in * both.outputs]);
    transform(first.bias.data(), both.bias.data());
    return both;
}

} // namespace

MobileNetV2::MobileNetV2(const Weights& weights, const Kernels& kernels) : mean_(kernels, 7) {
    int channels = 3;
    for (int index = 0; index <= 16; ++index) {
        const bool opening = index == 0;
        const std::string name = root + "expanded_conv" + (opening ? "" : "_" + std::to_string(index));
        const int stride = index == 1 || index == 3 || index == 6 || index == 13 ? 2 : 1;
        const Filter expand =
            readUnit(weights, opening ? root + "Conv" : name + "/expand", opening ? 3 : 1, channels, Activation::Relu6);
        const Filter depthwise =
            normalised(readDepthwise(weights, name + "/depthwise/depthwise_weights", expand.outputs), weights,
                       name + "/depthwise", Activation::Relu6);
        const Filter project = readUnit(weights, name + "/project", 1, expand.outputs, Activation::None);
        blocks_.push_back({{kernels, expand, opening ? 2 : 1, Padding::Same},
                           {kernels, depthwise, stride},
                           {kernels, project},
                           !opening && stride == 1 && project.outputs == channels});
        channels = project.outputs;
    }

    const Filter features = readUnit(weights, root + "Conv_1", 1, channels, Activation::Relu6);
    features_.emplace(kernels, features);

    const std::string logitsName = root + "Logits/Conv2d_1c_1x1";
    const Filter logits = readKernel(weights, logitsName + "/weights", logitsName + "/biases", 1, features.outputs,
                                     outputsOf(weights, logitsName + "/weights", 4));
    const std::string dense = denseLayerName(weights);
    classes_ = outputsOf(weights, dense + "/kernel", 2);
    classifier_.emplace(
        kernels, compose(logits, readMatrix(weights, dense + "/kernel", dense + "/bias", logits.outputs, classes_)));
}

FeatureMap MobileNetV2::forward(const Tensor& picture, Workspace& workspace) const {
    requireInput(picture, format);
    FeatureMap x;
    for (const Block& block : blocks_)
        x = run({&block.expand, &block.depthwise, &block.project}, x.data ? Tensor(x) : picture, workspace,
                block.addsToInput ? Tensor(x) : Tensor());
    return run({&*features_, &mean_, &*classifier_}, x, workspace);
}

} // namespace mien
