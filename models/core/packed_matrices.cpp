#include "models/core/packed_matrices.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace mien {
namespace {

bool isWorthQuantising(int depth, int outputs) {
    return outputs >= 32 && depth * outputs >= 1024;
}

/// Finds the quantisation step of each column.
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

/// `lower` is null beyond the last row.
void packPairs(const float* upper, const float* lower, const float* scales, int count, float* words) {
    for (int i = 0; i < count; ++i) {
        const float factor = 1 / scales[i];
        const std::uint32_t word =
            nearestShort(upper[i] * factor) | (lower ? nearestShort(lower[i] * factor) << 16 : 0);
        std::memcpy(words + i, &word, sizeof word);
    }
}

} // namespace

PackedMatrices::PackedMatrices(const Kernels& kernels, int count, int depth, int outputs, Form form)
    : kernels_(&kernels), depth_(depth), outputs_(outputs), isForPicture_(form == Form::Picture),
      integers_(isForPicture_ ||
                (form == Form::Best && kernels.precision == Precision::Reduced && isWorthQuantising(depth, outputs))),
      panels_(count) {
    const std::size_t columns = static_cast<std::size_t>(count) * roundUp(outputs, kernels.lanes);
    words_ = AlignedFloats::uninitialised(columns * wordRows());
    scales_.resize(integers_ ? columns : 0);
}

void PackedMatrices::set(int index, const float* matrix) {
    const int lanes = kernels_->lanes;
    const int vectors = divideRoundingUp(outputs_, lanes);
    const int vectorsDeep = divideRoundingUp(depth_, lanes);
    const std::ptrdiff_t firstColumn = std::ptrdiff_t{index} * vectors * lanes;
    float* words = words_.data() + firstColumn * wordRows();
    float* scales = integers_ ? scales_.data() + firstColumn : nullptr;
    panels_[index] = {words, scales, vectors, kernels_->hasVnni};
    if (integers_)
        findScales(matrix, depth_, outputs_, scales);

    for (int first = 0; first < outputs_;) {
        const int width = evenPart(vectors - first / lanes, kernels_->panelVectors) * lanes;
        const int present = std::min(width, outputs_ - first);
        for (int row = 0; row < wordRows(); ++row, words += width) {
            const auto rowAt = [&](std::ptrdiff_t number) {
                return number < depth_ ? matrix + number * outputs_ + first : nullptr;
            };
            const bool areApart = !isForPicture_ && row < vectorsDeep / 2 * lanes;
            const int upper = areApart ? row + row / lanes * lanes : 2 * row;
            if (integers_)
                packPairs(rowAt(upper), rowAt(upper + (areApart ? lanes : 1)), scales + first, present, words);
            else
                std::copy_n(rowAt(row), present, words);
            std::fill(words + present, words + width, 0.0F);
        }
        first += width;
    }
}

FeatureMap PackedMatrices::scratch(int rows, Workspace& workspace) const {
    return integers_
               ? workspace.allocate({std::min(rows, mostQuantisedRows), 1, roundUp(depth_, 2 * kernels_->lanes) / 2},
                                    kernels_->lanes)
               : FeatureMap();
}

} // namespace mien
