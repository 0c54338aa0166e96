#pragma once

#include "models/core/convolution.h"
#include "models/core/depthwise_convolution.h"
#include "models/tfjs/weights.h"

#include <array>
#include <span>

namespace mien {

/// What a network takes: tightly packed pixels, each value as (value - mean) * scale.
struct InputFormat {
    int side; ///< in pixels; for a detector, the minimum
    std::array<float, 3> mean;
    float scale;
    bool isBgr = false; ///< else RGB

    Shape shape() const { return {side, side, 3}; }
};

constexpr std::array<float, 3> faceMean{122.782F, 117.001F, 104.298F};

/// Throws std::invalid_argument unless `input` is `count` pictures of the format's size, stacked vertically.
void requireInput(const Tensor& input, const InputFormat& format, std::size_t count = 1);

void softmax(std::span<float> logits);
void scaleToUnitLength(std::span<float> values);

/// Reads a size x size x inputs x outputs kernel, and its bias if one is named.
Filter readKernel(const Weights& weights, const std::string& name, const std::string& bias, int size, int inputs,
                  int outputs);

/// Reads an inputs x outputs matrix as a 1x1 kernel, and its bias if one is named.
Filter readMatrix(const Weights& weights, const std::string& name, const std::string& bias, int inputs, int outputs);

/// Reads the layer "conv<number>" as the pack's converter names it: its kernel, its bias, and any PReLU's slopes.
Filter readNumbered(const Weights& weights, int number, int size, int inputs, int outputs);

Filter readDepthwise(const Weights& weights, const std::string& name, int channels);

/// The two halves of a depthwise-separable convolution.
struct Separable {
    DepthwiseConvolution depthwise;
    Convolution pointwise;
};

/// MobileNetV2's block: a 1x1 expansion, a depthwise convolution and a 1x1 projection.
struct InvertedResidual {
    Convolution expand; ///< in a network's first block, its opening 3x3 convolution
    DepthwiseConvolution depthwise;
    Convolution project;
    bool addsToInput;
};

FeatureMap runBlocks(std::span<const InvertedResidual> blocks, const Tensor& input, Workspace& workspace);

} // namespace mien
