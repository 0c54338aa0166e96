// Included once for each instruction set.
#if defined(MIEN_MATRIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIEN_MATRIX_INL_H
#undef MIEN_MATRIX_INL_H
#else
#define MIEN_MATRIX_INL_H
#endif

#include "models/core/kernels/vector-inl.h"

#include <utility>

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

constexpr int panelVectors = registers / 8;

/// The most rows whose sums fit in registers beside a row of the panel and one broadcast input.
constexpr int blockRows(int vectors) {
    return HWY_MIN(8, registers * 3 / 4 / vectors);
}

/// Multiplies `blocks` blocks of `Rows` rows, from `firstRow` on, by one panel of the weights.
template <int Vectors, int Rows>
HWY_NOINLINE void multiplyBlocks(const MatrixProduct& product, const float* panel, std::ptrdiff_t channel,
                                 std::ptrdiff_t firstRow, int blocks) {
    const MatrixProduct p = product; // a copy, since vector stores may alias anything
    for (std::ptrdiff_t row = firstRow; blocks > 0; --blocks, row += Rows) {
        Vector sums[Vectors][Rows];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            const Vector bias = p.epilogue.bias ? load(p.epilogue.bias + channel + v * lanes) : zero();
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                sums[v][r] = bias;
        }

        const float* weights = panel;
        int segment = 0;
        do {
            const float* input = p.input + row * p.inputStride + segment * p.segmentStride;
            const float* const end = input + p.depth;
            do {
                Vector weight[Vectors];
                MIEN_UNROLL
                for (int v = 0; v < Vectors; ++v)
                    weight[v] = load(weights + v * lanes);
                MIEN_UNROLL
                for (int r = 0; r < Rows; ++r) {
                    const Vector value = splat(input[r * p.inputStride]);
                    MIEN_UNROLL
                    for (int v = 0; v < Vectors; ++v)
                        sums[v][r] = hn::MulAdd(value, weight[v], sums[v][r]);
                }
                weights += Vectors * lanes;
            } while (++input != end);
        } while (++segment != p.segments);

        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            const std::ptrdiff_t offset = channel + v * lanes;
            if (p.residual) {
                MIEN_UNROLL
                for (int r = 0; r < Rows; ++r)
                    sums[v][r] = hn::Add(sums[v][r], load(p.residual + (row + r) * p.residualStride + offset));
            }
            activate(sums[v], p.epilogue, offset);
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                store(sums[v][r], p.output + (row + r) * p.outputStride + offset);
        }
    }
}

/// Covers all rows with blocks of nearly equal height: a last block of one or two rows would idle the FMA units.
template <int Vectors, int... Index>
void multiplyPanel(const MatrixProduct& product, const float* panel, std::ptrdiff_t channel,
                   std::integer_sequence<int, Index...> /*heights*/) {
    static constexpr decltype(&multiplyBlocks<1, 1>) byHeight[] = {nullptr, multiplyBlocks<Vectors, Index + 1>...};
    const int blocks = divideRoundingUp(product.rows, sizeof...(Index));
    const int height = product.rows / blocks;
    const int taller = product.rows % blocks;
    byHeight[height](product, panel, channel, 0, blocks - taller);
    if (taller > 0)
        byHeight[height + 1](product, panel, channel, (blocks - taller) * height, taller);
}

template <int Vectors = panelVectors>
HWY_INLINE void multiplyPanel(int vectors, const MatrixProduct& product, const float* panel, std::ptrdiff_t channel) {
    if (vectors == Vectors)
        multiplyPanel<Vectors>(product, panel, channel, std::make_integer_sequence<int, blockRows(Vectors)>());
    else if constexpr (Vectors > 1)
        multiplyPanel<Vectors - 1>(vectors, product, panel, channel);
}

inline void multiply(const MatrixProduct& product) {
    const std::ptrdiff_t depth = std::ptrdiff_t{product.segments} * product.depth;
    for (int done = 0; done < product.vectors;) {
        const int vectors = evenPart(product.vectors - done, panelVectors);
        multiplyPanel(vectors, product, product.weights + done * lanes * depth, done * lanes);
        done += vectors;
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
