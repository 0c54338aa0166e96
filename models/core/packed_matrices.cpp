#include "models/core/packed_matrices.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace mien {
namespace {

bool repaysConversion(int depth, int outputs) {
    return outputs >= 32 && depth * outputs >= 1024;
}

/// The step of each column's integers.
void findScales(const float* matrix, int depth, int outputs, float* scales) {
    std::fill_n(scales, outputs, 1e-30F); // keeps a column of zeros finite
    for (std::ptrdiff_t row = 0; row < depth; ++row)
        for (int column = 0; column < outputs; ++column)
            scales[column] += matrix[row * outputs + column] * matrix[row * outputs + column];
    for (int column = 0; column < outputs; ++column)
        scales[column] = std::sqrt(scales[column]) / quantisedLength;
}

std::uint32_t nearestShort(float value) {
    return std::bit_cast<std::uint32_t>(value + integerRounder) & 0xFFFF;
}

/// `lower` is null below the last row of an odd depth.
void packPairs(const float* upper, const float* lower, const float* scales, int count, float* words) {
    for (int i = 0; i < count; ++i) {
        const float factor = 1 / scales[i];
        const std::uint32_t word =
            nearestShort(upper[i] * factor) | (lower ? nearestShort(lower[i] * factor) << 16 : 0);
        std::memcpy(words + i, &word, sizeof word);
    }
}

} // namespace

PackedMatrices::PackedMatrices(const Kernels& kernels, int count, int depth, int outputs, bool allowIntegers)
    : kernels_(&kernels), depth_(depth), outputs_(outputs),
      integers_(allowIntegers && kernels.precision == Precision::Reduced && repaysConversion(depth, outputs)),
      panels_(count) {
    const std::size_t columns = static_cast<std::size_t>(count) * roundUp(outputs, kernels.lanes);
    words_ = AlignedFloats::uninitialised(columns * wordRows());
    scales_.resize(integers_ ? columns : 0);
}

void PackedMatrices::set(int index, const float* matrix) {
    const int lanes = kernels_->lanes;
    const int vectors = divideRoundingUp(outputs_, lanes);
    const std::ptrdiff_t firstColumn = std::ptrdiff_t{index} * vectors * lanes;
    float* words = words_.data() + firstColumn * wordRows();
    float* scales = integers_ ? scales_.data() + firstColumn : nullptr;
    panels_[index] = {words, scales, vectors};
    if (integers_)
        findScales(matrix, depth_, outputs_, scales);

    for (int first = 0; first < outputs_;) {
        const int width = evenPart(vectors - first / lanes, kernels_->panelVectors) * lanes;
        const int present = std::min(width, outputs_ - first);
        for (std::ptrdiff_t row = 0; row < depth_; row += integers_ ? 2 : 1, words += width) {
            const float* from = matrix + row * outputs_ + first;
            if (integers_)
                packPairs(from, row + 1 < depth_ ? from + outputs_ : nullptr, scales + first, present, words);
            else
                std::copy_n(from, present, words);
            std::fill(words + present, words + width, 0.0F);
        }
        first += width;
    }
}

FeatureMap PackedMatrices::scratch(int rows, Workspace& workspace) const {
    constexpr int mostRows = 240;
    if (!integers_)
        return {};
    // Each row follows a cache line that ends with its scale.
    return workspace.allocate({std::min(rows, mostRows), 1, floatsPerCacheLine + wordRows()}, floatsPerCacheLine);
}

} // namespace mien
