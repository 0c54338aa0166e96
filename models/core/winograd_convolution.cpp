#include "models/core/winograd_convolution.h"

#include <algorithm>
#include <array>

namespace mien {
namespace {

constexpr int largestBatch = 24;

using Taps = std::array<float, 3>;

/// Winograd's weight transforms (G), a row per point, for tiles of 2, 3 and 4. They must match winograd-inl.h.
const std::array<std::vector<Taps>, 3> weightTransforms{{
    {{1, 0, 0}, {0.5F, 0.5F, 0.5F}, {0.5F, -0.5F, 0.5F}, {0, 0, 1}},
    {{0.5F, 0, 0}, {-0.5F, -0.5F, -0.5F}, {-1.F / 6, 1.F / 6, -1.F / 6}, {1.F / 6, 1.F / 3, 2.F / 3}, {0, 0, 1}},
    {{0.25F, 0, 0},
     {-1.F / 6, -1.F / 6, -1.F / 6},
     {-1.F / 6, 1.F / 6, -1.F / 6},
     {1.F / 24, 1.F / 12, 1.F / 6},
     {1.F / 24, -1.F / 12, 1.F / 6},
     {0, 0, 1}},
}};

void blend(const Taps& shares, const float* taps, std::size_t tapStride, std::size_t count, float* result) {
    for (std::size_t i = 0; i < count; ++i)
        result[i] = shares[0] * taps[i] + shares[1] * taps[i + tapStride] + shares[2] * taps[i + 2 * tapStride];
}

} // namespace

WinogradConvolution::WinogradConvolution(const Kernels& kernels, const Filter& filter, int tile, Padding padding)
    : Layer(kernels, {3, 3, 1, padding}, filter.inputs, filter.outputs), tile_(tile),
      weights_(kernels, (tile + 2) * (tile + 2), filter.inputs, filter.outputs, PackedMatrices::Form::Best),
      epilogue_(kernels, filter) {
    require(filter.height == 3 && filter.width == 3, "Winograd's method takes a 3x3 filter");
    require(tile >= 2 && tile <= 4, "Winograd's method takes tiles of 2, 3 or 4");
    const std::vector<Taps>& shares = weightTransforms[tile - 2];
    const std::size_t tapSize = static_cast<std::size_t>(filter.inputs) * filter.outputs;
    std::vector<float> column(3 * tapSize);
    std::vector<float> point(tapSize);
    int index = 0;
    for (const Taps& across : shares) {
        for (std::size_t y = 0; y < 3; ++y)
            blend(across, filter.weights.data() + 3 * y * tapSize, tapSize, tapSize, column.data() + y * tapSize);
        for (const Taps& down : shares) {
            blend(down, column.data(), tapSize, tapSize, point.data());
            weights_.set(index++, point.data());
        }
    }
}

int WinogradConvolution::rowMultiple(int outputWidth) const {
    return tile_ * std::max(1, largestBatch / divideRoundingUp(outputWidth, tile_));
}

void WinogradConvolution::compute(const Maps& maps, Workspace& workspace) const {
    const int tiles = divideRoundingUp(maps.output.height, tile_) * divideRoundingUp(maps.output.width, tile_);
    // A slightly oversized batch is cheaper than a second pass over the weights for a few tiles.
    const int batch = tiles <= largestBatch * 3 / 2 ? tiles : largestBatch;
    const int points = (tile_ + 2) * (tile_ + 2);
    // An odd count keeps successive tiles out of each other's cache sets.
    const FeatureMap in = workspace.allocate({batch, points | 1, maps.input.channels}, kernels().lanes);
    const FeatureMap out = workspace.allocate({batch, points | 1, maps.output.channels}, kernels().lanes);
    const FeatureMap scratch = weights_.scratch(batch, workspace);
    kernels().winograd(maps, {tile_, weights_.panels(), epilogue_.get(), batch, in, out, scratch});
}

} // namespace mien
