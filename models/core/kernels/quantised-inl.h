// Included once for each instruction set.
#if defined(MIEN_QUANTISED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIEN_QUANTISED_INL_H
#undef MIEN_QUANTISED_INL_H
#else
#define MIEN_QUANTISED_INL_H
#endif

#include "models/core/kernels/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

constexpr bool hasIntegerProducts = true;

/// A quantised row is preceded by its scale.
struct IntegerProducts {
    using Integers = hn::RebindToSigned<Floats>;
    using Sum = hn::Vec<Integers>;
    static HWY_INLINE Sum start(Vector /*bias*/) { return hn::Zero(Integers()); }

    static HWY_INLINE Sum add(Sum sum, Vector values, Vector weights) {
        const hn::Repartition<std::int16_t, Floats> pairs;
        Sum unusedOnX86 = hn::Zero(Integers());
        return hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(pairs, values), hn::BitCast(pairs, weights), sum,
                                             unusedOnX86);
    }

    static HWY_INLINE Vector end(Sum sum, const float* rowScale, const float* scales, Vector bias) {
        return hn::MulAdd(hn::ConvertTo(Floats(), sum), splat(*rowScale) * load(scales), bias);
    }
};

/// Lane r of the result is the squared length of row r, for up to a vector of rows.
HWY_INLINE Vector squaredLengths(const float* input, std::ptrdiff_t stride, int rows, int depth) {
    Vector sums[lanes];
    for (int r = 0; r < lanes; ++r) {
        Vector sum = splat(1e-30F); // keeps a row of zeros finite
        for (int k = 0; r < rows && k < depth; k += lanes)
            sum = hn::MulAdd(load(input + r * stride + k), load(input + r * stride + k), sum);
        sums[r] = sum;
    }
    MIEN_UNROLL
    for (int i = 0; i < lanes - 1; ++i) {
        // A tournament: each round adds neighbouring lanes, and halves the number of vectors.
        const Vector low = sums[2 * i % lanes];
        const Vector high = sums[(2 * i + 1) % lanes];
        sums[i] = hn::ConcatEven(Floats(), high, low) + hn::ConcatOdd(Floats(), high, low);
    }
    return sums[lanes - 2];
}

/// Writes up to a vector of rows as 16-bit integers, each after its scale.
HWY_INLINE void quantiseRows(const float* input, std::ptrdiff_t inputStride, int rows, int depth, float* output,
                             std::ptrdiff_t outputStride) {
    const hn::Repartition<std::int16_t, Floats> shorts;
    const Vector scale = hn::Sqrt(squaredLengths(input, inputStride, rows, depth)) * splat(1 / quantisedLength);
    float scales[lanes];
    float factors[lanes];
    store(scale, scales);
    store(splat(1) / scale, factors);

    const Vector rounder = splat(integerRounder);
    for (int r = 0; r < rows; ++r, input += inputStride, output += outputStride) {
        output[-1] = scales[r];
        const Vector factor = splat(factors[r]);
        for (std::ptrdiff_t k = 0; k < depth; k += 2 * lanes) {
            const Vector low = hn::MulAdd(load(input + k), factor, rounder);
            const Vector high = hn::MulAdd(load(input + (k + lanes < depth ? k + lanes : k)), factor, rounder);
            store(hn::BitCast(Floats(), hn::ConcatEven(shorts, hn::BitCast(shorts, high), hn::BitCast(shorts, low))),
                  output + k / 2);
        }
    }
}

inline void multiplyQuantised(const MatrixProduct& product) {
    MatrixProduct part = product;
    float* const quantised = product.scratch.data + floatsPerCacheLine;
    part.input = quantised;
    part.inputStride = product.scratch.rowStride;
    part.depth = divideRoundingUp(product.depth, 2);
    for (int first = 0; first < product.rows; first += part.rows) {
        part.rows = evenPart(product.rows - first, product.scratch.height);
        for (int row = 0; row < part.rows; row += lanes)
            quantiseRows(product.input + (first + row) * product.inputStride, product.inputStride,
                         HWY_MIN(lanes, part.rows - row), product.depth, quantised + row * part.inputStride,
                         part.inputStride);
        part.output = product.output + first * product.outputStride;
        part.residual = product.residual ? product.residual + first * product.residualStride : nullptr;
        multiplyPanels<IntegerProducts>(part);
    }
}

inline void multiply(const MatrixProduct& product) {
    (product.weights.scales ? multiplyQuantised : multiplyPanels<FloatProducts>)(product);
}

#else

constexpr bool hasIntegerProducts = false;

inline void multiply(const MatrixProduct& product) {
    multiplyPanels<FloatProducts>(product);
}

#endif

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
