#include "models/nets/movement_net.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mien {
namespace {

constexpr int tokenCount = 97;
constexpr int tokenChannels = 64;
constexpr int mixerCount = 8;
constexpr int vertexCount = MovementNet::vertices.size();

FeatureMap zeroRow(int width, int channels, const Kernels& kernels, Workspace& workspace) {
    FeatureMap row = workspace.allocate({1, width, channels}, kernels.lanes);
    row.fillWithZeros();
    return row;
}

/// Adds `from` to `to`, with pixels and channels swapped. Both are one row.
void addTransposed(const Tensor& from, const Tensor& to) {
    for (int x = 0; x < to.width; ++x)
        for (int channel = 0; channel < to.channels; ++channel)
            to.at(0, x)[channel] += from.at(0, channel)[x];
}

/// Layer norm: gives each token's channels the mean 0 and the deviation 1, and scales them.
void standardise(const Tensor& tokens, const std::vector<float>& scale, const Tensor& output) {
    constexpr float leastVariance = 1.013279e-6F;
    for (int x = 0; x < tokens.width; ++x) {
        const float* in = tokens.at(0, x);
        float* out = output.at(0, x);
        const float mean = std::reduce(in, in + tokenChannels) / tokenChannels;
        std::transform(in, in + tokenChannels, out, [mean](float value) { return value - mean; });
        const float variance = std::transform_reduce(out, out + tokenChannels, out, 0.0F) / tokenChannels;
        const float factor = 1 / std::sqrt(variance + leastVariance);
        for (int channel = 0; channel < tokenChannels; ++channel)
            out[channel] *= factor * scale[channel];
    }
}

} // namespace

MovementNet::MovementNet(const Weights& weights, const Kernels& kernels)
    : toTokens_(kernels, readNumbered(weights, 0, 1, vertexCount, tokenCount - 1)),
      toChannels_(kernels, readNumbered(weights, 1, 1, 2, tokenChannels)),
      firstToken_(weights.values("token", {tokenChannels})),
      closing_(kernels, readNumbered(weights, 2 + 2 * mixerCount, 1, tokenChannels, scores)) {
    for (int index = 0; index < mixerCount; ++index) {
        const auto [outer, inner] = index % 2 == 0 ? std::pair(+tokenCount, 384) : std::pair(+tokenChannels, 256);
        mixers_.push_back({weights.values("scale" + std::to_string(index), {tokenChannels}),
                           {kernels, readNumbered(weights, 2 + 2 * index, 1, outer, inner).with(Activation::Relu)},
                           {kernels, readNumbered(weights, 3 + 2 * index, 1, inner, outer)}});
    }
}

FeatureMap MovementNet::tokensOf(std::span<const float> mesh, Workspace& workspace) const {
    const Kernels& kernels = closing_.kernels();
    // The vertices are centred, and scaled to a mean distance of a half from their centre.
    const FeatureMap axes = zeroRow(2, vertexCount, kernels, workspace);
    for (int axis = 0; axis < 2; ++axis) {
        float* values = axes.at(0, axis);
        std::ranges::transform(vertices, values, [&](int vertex) { return mesh[3 * vertex + axis]; });
        const float mean = std::reduce(values, values + vertexCount) / vertexCount;
        std::for_each_n(values, vertexCount, [mean](float& value) { value -= mean; });
    }
    float spread = 1e-12F;
    for (int i = 0; i < vertexCount; ++i)
        spread += std::hypot(axes.at(0, 0)[i], axes.at(0, 1)[i]) / vertexCount;
    std::for_each_n(axes.data, axes.rowStride, [spread](float& value) { value /= 2 * spread; });

    const FeatureMap pairs = zeroRow(tokenCount - 1, 2, kernels, workspace);
    addTransposed(run({&toTokens_}, axes, workspace), pairs);
    FeatureMap tokens = zeroRow(tokenCount, tokenChannels, kernels, workspace);
    std::ranges::copy(firstToken_, tokens.data);
    runInto(tokens.crop(0, 1, 1, tokenCount - 1), {&toChannels_}, pairs, workspace);
    return tokens;
}

MovementNet::Output MovementNet::forward(std::span<const float> mesh, Workspace& workspace) const {
    require(std::ssize(mesh) > std::ptrdiff_t{3} * vertices.back() + 1, "the mesh has too few vertices");
    const Kernels& kernels = closing_.kernels();
    const FeatureMap tokens = tokensOf(mesh, workspace);
    const FeatureMap normal = zeroRow(tokenCount, tokenChannels, kernels, workspace);
    for (int index = 0; index < mixerCount; ++index) {
        const Mixer& mixer = mixers_[index];
        // Only the first token is read in the end.
        const int count = index == mixerCount - 1 ? 1 : tokenCount;
        const Tensor own = tokens.crop(0, 0, 1, count);
        standardise(own, mixer.scale, normal);
        if (index % 2 == 0) {
            const FeatureMap across = zeroRow(tokenChannels, tokenCount, kernels, workspace);
            addTransposed(normal, across);
            addTransposed(run({&mixer.widen, &mixer.narrow}, across, workspace), own);
        } else {
            runInto(own, {&mixer.widen, &mixer.narrow}, normal.crop(0, 0, 1, count), workspace, own);
        }
    }
    const FeatureMap logits = run({&closing_}, tokens.crop(0, 0, 1, 1), workspace);
    Output output{};
    std::transform(logits.data, logits.data + scores, output.begin(),
                   [](float logit) { return 1 / (1 + std::exp(-logit)); });
    return output;
}

} // namespace mien
