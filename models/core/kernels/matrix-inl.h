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

constexpr float noBias[lanes] = {};

/// The address may lie beyond the array: a prefetch never faults.
HWY_INLINE void prefetch(const float* from, std::ptrdiff_t ahead) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + ahead * sizeof(float)), 0,
                       2);
}

/// A kind of arithmetic says how sums start, grow and end.
struct FloatProducts {
    using Sum = Vector;
    static constexpr bool hasSegments = true;
    static HWY_INLINE Sum start(Vector bias) { return bias; }
    static HWY_INLINE Sum add(Sum sum, Vector value, Vector weight) { return hn::MulAdd(value, weight, sum); }
    static HWY_INLINE Vector end(Sum sum, const float* /*rowScale*/, const float* /*scales*/, Vector /*bias*/) {
        return sum;
    }
};

/// Multiplies `blocks` blocks of `Rows` rows, from `firstRow` on, by the panel that starts at output `channel`.
template <typename Products, int Vectors, int Rows>
HWY_NOINLINE void multiplyBlocks(const MatrixProduct& product, std::ptrdiff_t channel, std::ptrdiff_t firstRow,
                                 int blocks) {
    constexpr std::ptrdiff_t panelWidth = Vectors * lanes;
    const MatrixProduct p = product; // a copy, since vector stores may alias anything
    const std::ptrdiff_t depth = std::ptrdiff_t{p.segments} * p.depth;
    const auto biasAt = [&](int v) { return p.epilogue.bias ? p.epilogue.bias + channel + v * lanes : noBias; };

    for (std::ptrdiff_t row = firstRow; blocks > 0; --blocks, row += Rows) {
        typename Products::Sum sums[Vectors][Rows];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                sums[v][r] = Products::start(load(biasAt(v)));
        }

        // Large networks' weights come from memory, so the blocks take turns to fetch the next panel meanwhile.
        const std::ptrdiff_t ahead = panelWidth * depth + row / Rows % 2 * 2 * floatsPerCacheLine;
        const float* weights = p.weights.words + channel * depth;
        int segment = 0;
        do {
            const float* input = p.input + row * p.inputStride + segment * p.segmentStride;
            const float* const end = input + p.depth;
            do {
                Vector weight[Vectors];
                MIEN_UNROLL
                for (int v = 0; v < Vectors; ++v)
                    weight[v] = load(weights + v * lanes);
                if constexpr (Vectors > 1)
                    prefetch(weights, ahead);
                if constexpr (panelWidth / floatsPerCacheLine > 2)
                    prefetch(weights, ahead + floatsPerCacheLine);
                MIEN_UNROLL
                for (int r = 0; r < Rows; ++r) {
                    const Vector value = splat(input[r * p.inputStride]);
                    MIEN_UNROLL
                    for (int v = 0; v < Vectors; ++v)
                        sums[v][r] = Products::add(sums[v][r], value, weight[v]);
                }
                weights += panelWidth;
            } while (++input != end);
        } while (Products::hasSegments && ++segment != p.segments);

        Vector results[Vectors][Rows];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            const std::ptrdiff_t offset = channel + v * lanes;
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                results[v][r] =
                    Products::end(sums[v][r], p.rowScales + row + r, p.weights.scales + offset, load(biasAt(v)));
            if (p.residual) {
                MIEN_UNROLL
                for (int r = 0; r < Rows; ++r)
                    results[v][r] = results[v][r] + load(p.residual + (row + r) * p.residualStride + offset);
            }
            activate(results[v], p.epilogue, offset);
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                store(results[v][r], p.output + (row + r) * p.outputStride + offset);
        }
    }
}

/// Covers all rows with blocks of nearly equal height: a last block of one or two rows would idle the multipliers.
template <typename Products, int Vectors, int... Index>
void multiplyPanel(const MatrixProduct& product, std::ptrdiff_t channel,
                   std::integer_sequence<int, Index...> /*heights*/) {
    using Multiply = void (*)(const MatrixProduct&, std::ptrdiff_t, std::ptrdiff_t, int);
    static constexpr Multiply byHeight[] = {nullptr, multiplyBlocks<Products, Vectors, Index + 1>...};
    const int blocks = divideRoundingUp(product.rows, sizeof...(Index));
    const int height = product.rows / blocks;
    const int taller = product.rows % blocks;
    byHeight[height](product, channel, 0, blocks - taller);
    if (taller > 0)
        byHeight[height + 1](product, channel, std::ptrdiff_t{blocks - taller} * height, taller);
}

template <typename Products, int Vectors = panelVectors>
HWY_INLINE void multiplyPanel(int vectors, const MatrixProduct& product, std::ptrdiff_t channel) {
    if (vectors == Vectors)
        multiplyPanel<Products, Vectors>(product, channel, std::make_integer_sequence<int, blockRows(Vectors)>());
    else if constexpr (Vectors > 1)
        multiplyPanel<Products, Vectors - 1>(vectors, product, channel);
}

template <typename Products>
void multiplyPanels(const MatrixProduct& product) {
    for (int done = 0; done < product.weights.vectors;) {
        const int vectors = evenPart(product.weights.vectors - done, panelVectors);
        multiplyPanel<Products>(vectors, product, done * lanes);
        done += vectors;
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
