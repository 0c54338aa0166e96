#include "models/nets/mtcnn.h"

#include <algorithm>
#include <cmath>

namespace mien {
namespace {

Filter uprightWithPrelu(Filter filter, const Weights& weights, const std::string& net, int index) {
    filter.transpose();
    filter.activation = Activation::Prelu;
    filter.slopes = weights.values(net + "/prelu" + std::to_string(index) + "_alpha", {filter.outputs});
    return filter;
}

Filter convolution(const Weights& weights, const std::string& net, int index, int size, int inputs, int outputs) {
    const std::string name = net + "/conv" + std::to_string(index);
    return uprightWithPrelu(readKernel(weights, name + "/weights", name + "/bias", size, inputs, outputs), weights, net,
                            index);
}

/// The first dense layer reads a flattened 3x3 map, so it is transposed like a 3x3 kernel.
Filter firstDense(const Weights& weights, const std::string& net, int index, int channels, int outputs) {
    Filter filter = readMatrix(weights, net + "/fc1/weights", net + "/fc1/bias", 9 * channels, outputs);
    filter.height = filter.width = 3;
    filter.inputs = channels;
    filter = uprightWithPrelu(std::move(filter), weights, net, index);
    filter.height = filter.width = 1;
    filter.inputs = 9 * channels;
    return filter;
}

Filter denseHeads(const Weights& weights, const std::string& net, int inputs, std::initializer_list<int> widths) {
    Filter heads{.inputs = inputs};
    int index = 0;
    for (const int width : widths) {
        const std::string name = net + "/fc2_" + std::to_string(++index);
        heads.appendOutputs(readMatrix(weights, name + "/weights", name + "/bias", inputs, width));
    }
    return heads;
}

Filter cellHeads(const Weights& weights) {
    Filter heads = readKernel(weights, "pnet/conv4_1/weights", "pnet/conv4_1/bias", 1, 32, 2);
    heads.appendOutputs(readKernel(weights, "pnet/conv4_2/weights", "pnet/conv4_2/bias", 1, 32, 4));
    return heads;
}

/// Runs the convolutions crop by crop, within the cache, and then the dense layers on all crops at once.
void runOnCrops(Chain convolutions, int channels, Chain dense, const Tensor& crops, std::span<Verdict> verdicts,
                Workspace& workspace) {
    const int count = static_cast<int>(verdicts.size());
    if (count == 0)
        return;
    const FeatureMap features = workspace.allocate({1, count, 9 * channels});
    for (int i = 0; i < count; ++i)
        runInto(Tensor::packed(features.at(0, i), {3, 3, channels}), convolutions,
                crops.rows(i * crops.width, crops.width), workspace);

    const FeatureMap heads = run(dense, features, workspace);
    for (int i = 0; i < count; ++i) {
        const float* head = heads.at(0, i);
        verdicts[i].probability = 1 / (1 + std::exp(head[0] - head[1]));
        std::copy(head + 2, head + 6, verdicts[i].offsets.begin());
        std::copy(head + 6, head + heads.channels, verdicts[i].points.begin());
    }
}

} // namespace

PNet::PNet(const Weights& weights, const Kernels& kernels)
    : conv1_(kernels, convolution(weights, "pnet", 1, 3, 3, 10)), pool_(kernels, 2, Padding::Same),
      conv2_(kernels, convolution(weights, "pnet", 2, 3, 10, 16), 4, Padding::Valid),
      conv3_(kernels, convolution(weights, "pnet", 3, 3, 16, 32), 4, Padding::Valid),
      heads_(kernels, cellHeads(weights)) {}

FeatureMap PNet::forward(const Tensor& picture, Workspace& workspace) const {
    return run({&conv1_, &pool_, &conv2_, &conv3_, &heads_}, picture, workspace);
}

RNet::RNet(const Weights& weights, const Kernels& kernels)
    : conv1_(kernels, convolution(weights, "rnet", 1, 3, 3, 28)), pool1_(kernels, 3, Padding::Same),
      conv2_(kernels, convolution(weights, "rnet", 2, 3, 28, 48), 3, Padding::Valid),
      pool2_(kernels, 3, Padding::Valid), conv3_(kernels, convolution(weights, "rnet", 3, 2, 48, 64)),
      dense_(kernels, firstDense(weights, "rnet", 4, 64, 128)),
      heads_(kernels, denseHeads(weights, "rnet", 128, {2, 4})) {}

void RNet::forward(const Tensor& crops, std::span<Verdict> verdicts, Workspace& workspace) const {
    requireInput(crops, format, verdicts.size());
    runOnCrops({&conv1_, &pool1_, &conv2_, &pool2_, &conv3_}, 64, {&dense_, &heads_}, crops, verdicts, workspace);
}

ONet::ONet(const Weights& weights, const Kernels& kernels)
    : conv1_(kernels, convolution(weights, "onet", 1, 3, 3, 32)), pool1_(kernels, 3, Padding::Same),
      conv2_(kernels, convolution(weights, "onet", 2, 3, 32, 64), 3, Padding::Valid),
      pool2_(kernels, 3, Padding::Valid),
      conv3_(kernels, convolution(weights, "onet", 3, 3, 64, 64), 4, Padding::Valid), pool3_(kernels, 2, Padding::Same),
      conv4_(kernels, convolution(weights, "onet", 4, 2, 64, 128)),
      dense_(kernels, firstDense(weights, "onet", 5, 128, 256)),
      heads_(kernels, denseHeads(weights, "onet", 256, {2, 4, 10})) {}

void ONet::forward(const Tensor& crops, std::span<Verdict> verdicts, Workspace& workspace) const {
    requireInput(crops, format, verdicts.size());
    runOnCrops({&conv1_, &pool1_, &conv2_, &pool2_, &conv3_, &pool3_, &conv4_}, 128, {&dense_, &heads_}, crops,
               verdicts, workspace);
}

} // namespace mien
