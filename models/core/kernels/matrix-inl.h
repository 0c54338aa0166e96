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

constexpr float noBias[panelVectors * lanes] = {};

/// The address may lie beyond the array: a prefetch never faults.
HWY_INLINE void prefetch(const float* from, std::ptrdiff_t ahead) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) + ahead * sizeof(float)), 0,
                       2);
}

/// A `Products` policy says how sums are initialised, accumulated and turned into floats.
struct FloatProducts {
    using Sum = Vector;
    static constexpr bool hasSegments = true;
    static HWY_INLINE Sum start(Vector bias) { return bias; }

    template <int Vectors, int Rows>
    static HWY_INLINE void add(Sum (&sums)[Vectors][Rows], int row, Vector value, const Vector (&weights)[Vectors]) {
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v)
            sums[v][row] = hn::MulAdd(value, weights[v], sums[v][row]);
    }

    template <int Vectors, int Rows>
    static HWY_INLINE void end(const Sum (&sums)[Vectors][Rows], const float* /*rowScales*/, const float* /*scales*/,
                               const float* /*bias*/, Vector (&results)[Vectors][Rows]) {
        MIEN_UNROLL
        for (int i = 0; i < Vectors * Rows; ++i)
            results[i / Rows][i % Rows] = sums[i / Rows][i % Rows];
    }
};

/// Accumulates `Rows` input rows of `p.depth` values times `p.depth` rows of a panel. Returns the panel's next row.
template <typename Products, bool FetchesAhead, int Vectors, int Rows>
HWY_INLINE const float* addRun(typename Products::Sum (&sums)[Vectors][Rows], const float* input,
                               const MatrixProduct& p, const float* weights, std::ptrdiff_t ahead = 0) {
    constexpr std::ptrdiff_t panelWidth = Vectors * lanes;
    const std::ptrdiff_t stride = p.inputStride;
    const float* const end = input + p.depth;
    do {
        Vector weight[Vectors];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v)
            weight[v] = load(weights + v * lanes);
        if constexpr (FetchesAhead)
            prefetch(weights, ahead);
        if constexpr (FetchesAhead && panelWidth > floatsPerCacheLine)
            prefetch(weights, ahead + floatsPerCacheLine);
        MIEN_UNROLL
        for (int r = 0; r < Rows; ++r)
            Products::add(sums, r, splat(input[r * stride]), weight);
        weights += panelWidth;
    } while (++input != end);
    return weights;
}

/// Multiplies `blocks` blocks of `Rows` rows, from `row` on, by the panel that starts at output `channel`.
template <typename Products, int Vectors, int Rows>
HWY_NOINLINE void multiplyBlocks(const MatrixProduct& p, std::ptrdiff_t channel, std::ptrdiff_t row, int blocks) {
    constexpr std::ptrdiff_t panelWidth = Vectors * lanes;
    const std::ptrdiff_t depth = Products::hasSegments ? std::ptrdiff_t{p.segments} * p.depth : p.depth;
    const float* const panel = p.weights.words + channel * depth;
    const float* const bias = p.epilogue.bias ? p.epilogue.bias + channel : noBias;

    for (; blocks > 0; --blocks, row += Rows) {
        typename Products::Sum sums[Vectors][Rows];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            MIEN_UNROLL
            for (int r = 0; r < Rows; ++r)
                sums[v][r] = Products::start(load(bias + v * lanes));
        }

        const float* input = p.input + row * p.inputStride;
        if constexpr (Products::hasSegments) {
            const float* weights = panel;
            int segment = 0;
            do
                weights = addRun<Products, false>(sums, input + segment * p.segmentStride, p, weights);
            while (++segment != p.segments);
        } else if (row < (panelWidth > 2 * floatsPerCacheLine ? 2 * Rows : Rows)) {
            // A large network's weights aren't in the cache, so the first blocks share the prefetching of the next
            // panel.
            addRun<Products, true>(sums, input, p, panel, panelWidth * depth + (row > 0 ? 2 * floatsPerCacheLine : 0));
        } else {
            addRun<Products, false>(sums, input, p, panel);
        }

        Vector results[Vectors][Rows];
        Products::end(sums, p.rowScales + row, p.weights.scales + channel, bias, results);
        if (p.residual)
            addBlock(results, p.residual + row * p.residualStride + channel, p.residualStride);
        activate(results, p.epilogue, channel);
        storeBlock(results, p.output + row * p.outputStride + channel, p.outputStride);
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
