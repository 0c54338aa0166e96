#include "models/nets/mobile_face_net.h"

namespace mien {
namespace {

const std::string faceNetBody = "MobileFaceNet/MobileFaceNet/";
const std::string faceNetHead = "MobileFaceNet/Logits/";
constexpr int lastSide = 7;
constexpr int lastChannels = 512;

struct FaceNetStage {
    int number; ///< in the tensors' names
    int blocks;
    int expanded;
    int outputs;
    int stride; ///< of its first block
};

constexpr std::array<FaceNetStage, 5> faceNetStages{
    {{2, 5, 128, 64, 2}, {3, 1, 256, 128, 2}, {4, 6, 256, 128, 1}, {5, 1, 512, 128, 2}, {6, 2, 256, 128, 1}}};

/// The published graph spells PReLU as relu(x) + c (x - |x|), with the sign of c wrong.
Filter withExpandedPrelu(Filter filter, const Weights& weights, const std::string& unit) {
    filter.slopes = weights.values(unit + "/mul", {filter.outputs});
    for (float& slope : filter.slopes)
        slope *= -2;
    return std::move(filter).with(Activation::Prelu);
}

Filter readFolded(const Weights& weights, const std::string& unit, int size, int inputs, int outputs) {
    return readKernel(weights, unit + "/Conv2D_weights", unit + "/Conv2D_bn_offset", size, inputs, outputs);
}

InvertedResidual readFaceNetBlock(const Weights& weights, const Kernels& kernels, const std::string& expandUnit,
                                  const std::string& depthwiseUnit, const std::string& projectUnit, int inputs,
                                  const FaceNetStage& stage, int stride) {
    const bool opens = inputs == 3;
    Filter depthwise = readDepthwise(weights, depthwiseUnit + "/depthwise_weights", stage.expanded);
    depthwise.bias = weights.values(depthwiseUnit + "/depthwise_bn_offset", {stage.expanded});
    return {
        {kernels,
         withExpandedPrelu(readFolded(weights, expandUnit, opens ? 3 : 1, inputs, stage.expanded), weights, expandUnit),
         opens ? 2 : 1, Padding::Same},
        {kernels, withExpandedPrelu(std::move(depthwise), weights, depthwiseUnit), stride},
        {kernels, readFolded(weights, projectUnit, 1, stage.expanded, stage.outputs)},
        !opens && stride == 1};
}

/// Fuses the global depthwise filter's bias and the two linear layers after it into one filter.
Filter readFaceNetDense(const Weights& weights) {
    Filter first = readFolded(weights, faceNetHead + "Conv", 1, lastChannels, lastChannels);
    const std::vector<float> bias = weights.values(faceNetHead + "SeparableConv2d/depthwise_bn_offset", {lastChannels});
    for (std::size_t i = 0; i < first.weights.size(); ++i)
        first.bias[i % lastChannels] += bias[i / lastChannels] * first.weights[i];
    return first.followedBy(
        readFolded(weights, faceNetHead + "LinearConv1x1", 1, lastChannels, MobileFaceNet::outputs));
}

} // namespace

MobileFaceNet::MobileFaceNet(const Weights& weights, const Kernels& kernels)
    : features_(kernels, withExpandedPrelu(readFolded(weights, faceNetBody + "Conv2d_7", 1, 128, lastChannels), weights,
                                           faceNetBody + "Conv2d_7")),
      globalWeights_(
          weights.values(faceNetHead + "SeparableConv2d/depthwise_weights", {lastSide, lastSide, lastChannels, 1})),
      dense_(kernels, readFaceNetDense(weights)) {
    blocks_.push_back(readFaceNetBlock(weights, kernels, faceNetBody + "Conv2d_0", faceNetBody + "SeparableConv2d",
                                       faceNetBody + "Conv", 3, {0, 1, 64, 64, 1}, 1));
    int channels = 64;
    for (const FaceNetStage& stage : faceNetStages) {
        for (int index = 0; index < stage.blocks; ++index) {
            const std::string name =
                faceNetBody + "Conv2d_" + std::to_string(stage.number) + "_InvResBlock_" + std::to_string(index);
            blocks_.push_back(readFaceNetBlock(weights, kernels, name + "/Conv", name + "/SeparableConv2d",
                                               name + "/Conv_1", channels, stage, index == 0 ? stage.stride : 1));
            channels = stage.outputs;
        }
    }
}

FeatureMap MobileFaceNet::forward(const Tensor& face, Workspace& workspace) const {
    requireInput(face, format);
    const FeatureMap features = run({&features_}, runBlocks(blocks_, face, workspace), workspace);
    const FeatureMap pooled = workspace.allocate({1, 1, lastChannels});
    pooled.fillWithZeros();
    for (int pixel = 0; pixel < lastSide * lastSide; ++pixel) {
        const float* values = features.at(pixel / lastSide, pixel % lastSide);
        for (int channel = 0; channel < lastChannels; ++channel)
            pooled.data[channel] += values[channel] * globalWeights_[pixel * lastChannels + channel];
    }

    FeatureMap embedding = run({&dense_}, pooled, workspace);
    scaleToUnitLength({embedding.data, outputs});
    return embedding;
}

} // namespace mien
