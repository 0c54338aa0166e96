#include "models/nets/mobilenet_v2.h"

#include <algorithm>
#include <cmath>

namespace mien {
namespace {

const std::string hubRoot = "MobilenetV2/";

/// The names of a convolution's kernel, and of its batch normalisation.
struct UnitNames {
    std::string kernel;
    std::string normalisation;
};

/// `part` is "expand", "depthwise" or "project". The first block expands by the network's opening convolution.
UnitNames unitNames(const Weights& weights, bool isKeras, int block, const std::string& part) {
    const bool opens = block == 0 && part == "expand";
    const bool isDepthwise = part == "depthwise";
    if (!isKeras) {
        const std::string unit =
            hubRoot + (opens ? "Conv" : "expanded_conv" + (block == 0 ? "" : "_" + std::to_string(block)) + '/' + part);
        return {unit + (isDepthwise ? "/depthwise_weights" : "/weights"), unit + "/BatchNorm"};
    }
    const std::string unit =
        opens ? "Conv1" : (block == 0 ? "expanded_conv" : "block_" + std::to_string(block)) + '_' + part;
    // Keras 3 calls a depthwise kernel just "kernel".
    const bool isKeras2Depthwise = isDepthwise && !weights.contains(unit + "/kernel");
    return {unit + (isKeras2Depthwise ? "/depthwise_kernel" : "/kernel"), opens ? "bn_Conv1" : unit + "_BN"};
}

int outputsOf(const Weights& weights, const std::string& name, std::size_t rank) {
    const int outputs = weights.shape(name, rank).back();
    if (outputs > MobileNetV2::widestLayer)
        throw ModelError(weights.file(), "tensor \"" + name + "\" has more than the limit of 4096 outputs");
    return outputs;
}

Filter withNormalisation(Filter filter, const Weights& weights, const std::string& name, Activation activation) {
    constexpr float epsilon = 1e-3F;
    const auto read = [&](const char* part) { return weights.values(name + '/' + part, {filter.outputs}); };
    std::vector<float> scale = read("gamma");
    std::vector<float> shift = read("beta");
    const std::vector<float> mean = read("moving_mean");
    const std::vector<float> variance = read("moving_variance");
    for (int i = 0; i < filter.outputs; ++i) {
        if (variance[i] < 0)
            throw ModelError(weights.file(), "tensor \"" + name + "/moving_variance\" is negative");
        scale[i] /= std::sqrt(variance[i] + epsilon);
        shift[i] -= mean[i] * scale[i];
    }
    filter.foldAffine(scale, shift);
    return std::move(filter).with(activation);
}

Filter readUnit(const Weights& weights, const UnitNames& names, int size, int inputs, Activation activation) {
    return withNormalisation(readKernel(weights, names.kernel, "", size, inputs, outputsOf(weights, names.kernel, 4)),
                             weights, names.normalisation, activation);
}

/// The Dense layers over the pooled features, in order. Any layer that would change the result is refused.
std::vector<KerasLayer> denseLayersOf(const Weights& weights) {
    const auto refuse = [&](const KerasLayer& layer, const std::string& what) {
        throw ModelError(weights.file(), "layer \"" + layer.name + "\" " + what + ", which Mien can't run");
    };
    std::vector<KerasLayer> dense;
    bool isPooled = false;
    bool isInBody = false;
    for (const KerasLayer& layer : weights.layers()) {
        const auto isOneOf = [&](std::initializer_list<const char*> kinds) {
            return std::ranges::count(kinds, layer.kind) > 0;
        };
        if (!isPooled && layer.inputSide != 0 && layer.inputSide != MobileNetV2::format.side)
            refuse(layer, "takes " + std::to_string(layer.inputSide) + " pixels, not 224");
        isInBody = !isPooled && (isInBody || layer.name == "Conv1");
        if (isOneOf({"KerasLayer", "GlobalAveragePooling2D"}) || (layer.kind == "AveragePooling2D" && !isPooled))
            isPooled = true;
        else if (layer.kind == "Dense" && isPooled)
            dense.push_back(layer);
        else if (isOneOf({"Activation", "Softmax"}) && !dense.empty() && dense.back().activation == "linear")
            dense.back().activation = layer.kind == "Softmax" ? "softmax" : layer.activation;
        else if (isInBody
                     ? !isOneOf({"Conv2D", "DepthwiseConv2D", "BatchNormalization", "ReLU", "Activation", "Add",
                                 "ZeroPadding2D", "Dropout"})
                     : !isOneOf({"InputLayer", "Dropout", "ZeroPadding2D"}) && !(isPooled && layer.kind == "Flatten"))
            refuse(layer, "is a " + layer.kind);
    }
    if (dense.empty())
        throw ModelError(weights.file(), "the model has no Dense layer over pooled features");
    for (const KerasLayer& layer : dense) {
        const bool isLast = &layer == &dense.back();
        const bool isBinary = layer.activation == "sigmoid" && outputsOf(weights, layer.name + "/kernel", 2) == 1;
        if (layer.activation != "linear" &&
            !(isLast ? layer.activation == "softmax" || isBinary : layer.activation == "relu"))
            refuse(layer, "ends in " + layer.activation);
    }
    return dense;
}

/// A layer without an activation is fused with the next layer.
std::vector<Filter> readHead(const Weights& weights, bool isKeras, int features) {
    std::vector<Filter> head;
    if (const std::string logits = hubRoot + "Logits/Conv2d_1c_1x1/"; !isKeras)
        head.push_back(readKernel(weights, logits + "weights", logits + "biases", 1, features,
                                  outputsOf(weights, logits + "weights", 4)));
    for (const KerasLayer& layer : denseLayersOf(weights)) {
        const std::string kernel = layer.name + "/kernel";
        Filter filter = readMatrix(weights, kernel, layer.hasBias ? layer.name + "/bias" : "",
                                   head.empty() ? features : head.back().outputs, outputsOf(weights, kernel, 2));
        filter.bias.resize(filter.outputs);
        filter.activation = layer.activation == "relu" ? Activation::Relu : Activation::None;
        if (!head.empty() && head.back().activation == Activation::None)
            head.back() = head.back().followedBy(filter);
        else
            head.push_back(std::move(filter));
    }
    // The sigmoid of one logit is the softmax of 0 and that logit.
    if (head.back().outputs == 1)
        head.back() = head.back().followedBy({.inputs = 1, .outputs = 2, .weights = {0, 1}, .bias = {0, 0}});
    return head;
}

} // namespace

MobileNetV2::MobileNetV2(const Weights& weights, const Kernels& kernels) : mean_(kernels, 7) {
    const bool isKeras = weights.contains("Conv1/kernel");
    int channels = 3;
    for (int index = 0; index <= 16; ++index) {
        const bool opens = index == 0;
        const int stride = index == 1 || index == 3 || index == 6 || index == 13 ? 2 : 1;
        const Filter expand =
            readUnit(weights, unitNames(weights, isKeras, index, "expand"), opens ? 3 : 1, channels, Activation::Relu6);
        const UnitNames each = unitNames(weights, isKeras, index, "depthwise");
        const Filter depthwise = withNormalisation(readDepthwise(weights, each.kernel, expand.outputs), weights,
                                                   each.normalisation, Activation::Relu6);
        const Filter project =
            readUnit(weights, unitNames(weights, isKeras, index, "project"), 1, expand.outputs, Activation::None);
        // At some widths two stages have the same channels, and still no shortcut between them.
        const bool startsStage = opens || stride == 2 || index == 10 || index == 16;
        blocks_.push_back({{kernels, expand, opens ? 2 : 1, Padding::Same},
                           {kernels, depthwise, stride},
                           {kernels, project},
                           !startsStage && project.outputs == channels});
        channels = project.outputs;
    }

    const UnitNames last = isKeras ? UnitNames{"Conv_1/kernel", "Conv_1_bn"}
                                   : UnitNames{hubRoot + "Conv_1/weights", hubRoot + "Conv_1/BatchNorm"};
    const Filter features = readUnit(weights, last, 1, channels, Activation::Relu6);
    features_.emplace(kernels, features);
    for (const Filter& filter : readHead(weights, isKeras, features.outputs)) {
        dense_.emplace_back(kernels, filter);
        classes_ = filter.outputs;
    }
}

FeatureMap MobileNetV2::forward(const Tensor& picture, Workspace& workspace) const {
    requireInput(picture, format);
    FeatureMap x = run({&*features_, &mean_}, runBlocks(blocks_, picture, workspace), workspace);
    for (const Convolution& layer : dense_)
        x = run({&layer}, x, workspace);
    return x;
}

} // namespace mien
