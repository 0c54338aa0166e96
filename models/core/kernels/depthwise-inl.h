// Only kernels.cpp includes this, once for each instruction set, so it has no include guard.

#include "models/core/kernels/vector-inl.h"

#include <array>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

constexpr int widestDepthwiseBlock = 8;
constexpr int tallestDepthwiseBlock = registers / 16;

constexpr int inputsFor(int outputs, int stride) {
    return (outputs - 1) * stride + 3;
}

/// Adds one input row to a block of output pixels, for one vector of channels. The pixels' sums are independent, which
/// keeps the multipliers busy, and each input is loaded once. Only the outermost columns can be padding.
template <int Stride, bool Rectify, int Rows, int Columns>
HWY_INLINE void addInputRow(Vector (&sums)[Rows][1][Columns], int row, const float* from, std::ptrdiff_t pixelStride,
                            bool hasLeft, bool hasRight, const float* weights) {
    constexpr int inputColumns = inputsFor(Columns, Stride);
    const auto sees = [row](int r) { return row - r * Stride >= 0 && row - r * Stride < 3; };
    Vector taps[Rows][3];
    MIEN_UNROLL
    for (int i = 0; i < Rows * 3; ++i)
        taps[i / 3][i % 3] = sees(i / 3) ? load(weights + ((row - i / 3 * Stride) * 3 + i % 3) * lanes) : zero();
    MIEN_UNROLL
    for (int column = 0; column < inputColumns; ++column, advance(from, pixelStride)) {
        const bool present = (column > 0 || hasLeft) && (column < inputColumns - 1 || hasRight);
        if (HWY_UNLIKELY(!present))
            continue;
        const Vector value = Rectify ? larger(load(from), zero()) : load(from);
        MIEN_UNROLL
        for (int i = 0; i < Rows * 3; ++i) {
            const int start = column - i % 3;
            if (sees(i / 3) && start >= 0 && start % Stride == 0 && start / Stride < Columns) {
                Vector& sum = sums[i / 3][0][start / Stride];
                sum = hn::MulAdd(value, taps[i / 3][i % 3], sum);
                keepInPlace(sum, value);
            }
        }
    }
}

/// Computes `Columns` columns from `x` on, in the rows from `y` to `end`.
template <int Stride, bool Rectify, int Rows, int Columns>
HWY_NOINLINE void depthwiseBand(const Maps& maps, int x, int y, int end, const float* weights,
                                const Epilogue& epilogue) {
    constexpr int inputRows = inputsFor(Rows, Stride);
    const Tensor& input = maps.input;
    const int left = x * Stride - maps.padLeft;
    const bool hasLeft = left >= 0;
    const bool hasRight = left + inputsFor(Columns, Stride) <= input.width;
    const std::ptrdiff_t pixelStride = input.pixelStride;

    for (; y < end; y += Rows) {
        const int top = y * Stride - maps.padTop;
        const bool hasBottom = top + inputRows <= input.height;
        const float* starts[inputRows];
        MIEN_UNROLL
        for (int row = 0; row < inputRows; ++row)
            starts[row] = maps.inputAt(top + row, left);
        float* const output = maps.output.at(y, x);
        for (std::ptrdiff_t channel = 0; channel < input.channels; channel += lanes) {
            Vector sums[Rows][1][Columns];
            MIEN_UNROLL
            for (int i = 0; i < Rows * Columns; ++i)
                sums[i / Columns][0][i % Columns] = load(epilogue.bias + channel);
            MIEN_UNROLL
            for (int row = 0; row < inputRows; ++row)
                if (HWY_LIKELY((row > 0 || top >= 0) && (row < inputRows - 1 || hasBottom)))
                    addInputRow<Stride, Rectify>(sums, row, starts[row] + channel, pixelStride, hasLeft, hasRight,
                                                 weights + 9 * channel);
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r) {
                activate(sums[r], epilogue, channel);
                storeBlock(sums[r], output + r * maps.output.rowStride + channel, maps.output.pixelStride);
            }
        }
    }
}

template <int Stride, bool Rectify, int... Index>
void depthwiseBands(const Maps& maps, const float* weights, const Epilogue& epilogue,
                    std::integer_sequence<int, Index...> /*widths*/) {
    static constexpr std::array tall{depthwiseBand<Stride, Rectify, tallestDepthwiseBlock, Index + 1>...};
    static constexpr std::array flat{depthwiseBand<Stride, Rectify, 1, Index + 1>...};
    const int height = maps.output.height;
    const int inTallBlocks = height - height % tallestDepthwiseBlock;
    for (int x = 0; x < maps.output.width;) {
        const int columns = evenPart(maps.output.width - x, widestDepthwiseBlock);
        tall[columns - 1](maps, x, 0, inTallBlocks, weights, epilogue);
        if (inTallBlocks < height)
            flat[columns - 1](maps, x, inTallBlocks, height, weights, epilogue);
        x += columns;
    }
}

inline void depthwise(const Maps& maps, const float* weights, const Epilogue& epilogue, bool rectifyInput) {
    constexpr auto widths = std::make_integer_sequence<int, widestDepthwiseBlock>();
    if (maps.stride == 1 && rectifyInput)
        depthwiseBands<1, true>(maps, weights, epilogue, widths);
    else if (maps.stride == 1)
        depthwiseBands<1, false>(maps, weights, epilogue, widths);
    else if (rectifyInput)
        depthwiseBands<2, true>(maps, weights, epilogue, widths);
    else
        depthwiseBands<2, false>(maps, weights, epilogue, widths);
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
