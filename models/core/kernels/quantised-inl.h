// Included once for each instruction set.
#if defined(MIEN_QUANTISED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIEN_QUANTISED_INL_H
#undef MIEN_QUANTISED_INL_H
#else
#define MIEN_QUANTISED_INL_H
#endif

#include "models/core/kernels/matrix-inl.h"

#include <array>

#if HWY_ARCH_X86
#include <cpuid.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

constexpr bool hasIntegerProducts = true;

struct IntegerProducts {
    using Integers = hn::RebindToSigned<Floats>;
    using Sum = hn::Vec<Integers>;
    static constexpr bool hasSegments = false;
    static HWY_INLINE Sum start(Vector /*bias*/) { return hn::Zero(Integers()); }

    static HWY_INLINE Sum add(Sum sum, Vector values, Vector weights) {
        const hn::Repartition<std::int16_t, Floats> pairs;
        Sum unusedOnX86 = hn::Zero(Integers());
        sum = hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(pairs, values), hn::BitCast(pairs, weights), sum,
                                            unusedOnX86);
        // Keeps GCC from reordering the rows, for which it lacks the registers.
        asm volatile("" : "+v"(sum.raw));
        return sum;
    }

    static HWY_INLINE Vector end(Sum sum, const float* rowScale, const float* scales, Vector bias) {
        return hn::MulAdd(hn::ConvertTo(Floats(), sum), splat(*rowScale) * load(scales), bias);
    }
};

#if HWY_TARGET <= HWY_AVX2

/// VNNI multiplies and adds in one instruction, to the same sums. Highway has no target for its 256-bit form, and
/// wants more of a CPU for the other.
struct FusedProducts : IntegerProducts {
    static HWY_INLINE Sum add(Sum sum, Vector values, Vector weights) {
        if constexpr (lanes == 16)
            asm volatile("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(weights.raw), "v"(values.raw));
        else
            asm volatile("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum.raw) : "x"(weights.raw), "x"(values.raw));
        // GCC would give a sum the register of an operand that dies here, and spill to get it back.
        asm volatile("" : : "v"(weights.raw), "v"(values.raw));
        return sum;
    }
};

inline bool cpuFusesProducts() {
    std::array<unsigned, 4> leaf{};
    __get_cpuid_count(7, lanes == 16 ? 0 : 1, &leaf[0], &leaf[1], &leaf[2], &leaf[3]);
    return (lanes == 16 ? leaf[2] & bit_AVX512VNNI : leaf[0] & bit_AVXVNNI) != 0;
}

#else

using FusedProducts = IntegerProducts;

inline bool cpuFusesProducts() {
    return false;
}

#endif

/// Lane r of the result is the sum of vector r's lanes. Each round adds neighbouring lanes, and halves the vectors.
HWY_INLINE Vector sumsOfLanes(Vector (&sums)[lanes]) {
    MIEN_UNROLL
    for (int i = 0; i < lanes - 1; ++i) {
        const Vector low = sums[2 * i % lanes];
        const Vector high = sums[(2 * i + 1) % lanes];
        sums[i] = hn::ConcatEven(Floats(), high, low) + hn::ConcatOdd(Floats(), high, low);
    }
    return sums[lanes - 2];
}

/// Writes up to a vector of rows as 16-bit integers, paired as `Panels` says, and a whole vector of their scales.
/// `Vectors` is the rows' length if that is known when compiling, and else 0.
template <int Vectors>
void quantiseRows(const float* input, std::ptrdiff_t inputStride, int rows, int vectors, float* output,
                  std::ptrdiff_t outputStride, float* scales) {
    const std::ptrdiff_t depth = (Vectors > 0 ? Vectors : vectors) * lanes;
    const float* from[lanes];
    Vector squares[lanes];
    MIEN_UNROLL
    for (int r = 0; r < lanes; ++r) {
        from[r] = input + HWY_MIN(r, rows - 1) * inputStride;
        squares[r] = splat(1e-30F); // keeps a row of zeros finite
    }
    for (std::ptrdiff_t k = 0; k < depth; k += lanes) {
        MIEN_UNROLL
        for (int r = 0; r < lanes; ++r)
            squares[r] = hn::MulAdd(load(from[r] + k), load(from[r] + k), squares[r]);
    }
    // The approximation errs by less than the room that `quantisedLength` leaves.
    const Vector factor = hn::ApproximateReciprocalSqrt(sumsOfLanes(squares)) * splat(quantisedLength);
    float factors[lanes];
    store(factor, factors);
    store(splat(1) / factor, scales);

    const hn::Repartition<std::int16_t, Floats> shorts;
    for (int r = 0; r < rows; ++r, input += inputStride, output += outputStride) {
        const Vector rowFactor = splat(factors[r]);
        const auto rounded = [&](std::ptrdiff_t k) HWY_ATTR {
            return hn::BitCast(IntegerProducts::Integers(),
                               hn::MulAdd(load(input + k), rowFactor, splat(integerRounder)));
        };
        std::ptrdiff_t k = 0;
        for (; k + 2 * lanes <= depth; k += 2 * lanes) {
            const auto high = hn::BitCast(shorts, hn::ShiftLeft<16>(rounded(k + lanes)));
            store(hn::BitCast(Floats(), hn::OddEven(high, hn::BitCast(shorts, rounded(k)))), output + k / 2);
        }
        if (k < depth) {
            const auto last = hn::BitCast(shorts, rounded(k));
            store(hn::BitCast(Floats(), hn::ConcatEven(shorts, last, last)), output + k / 2);
        }
    }
}

inline void multiplyQuantised(const MatrixProduct& product) {
    MatrixProduct part = product;
    float* const quantised = product.scratch.data;
    float scales[roundUp(mostQuantisedRows, lanes)];
    part.rowScales = scales;
    part.input = quantised;
    part.inputStride = product.scratch.rowStride;
    part.depth = pairsIn(product.depth, lanes);
    const int vectors = divideRoundingUp(product.depth, lanes);
    const auto quantise = vectors == 2   ? quantiseRows<2>
                          : vectors == 4 ? quantiseRows<4>
                          : vectors == 8 ? quantiseRows<8>
                                         : quantiseRows<0>;
    for (int first = 0; first < product.rows; first += part.rows) {
        const int left = product.rows - first;
        part.rows = HWY_MIN(roundUp(evenPart(left, mostQuantisedRows), 24), left);
        for (int row = 0; row < part.rows; row += lanes)
            quantise(product.input + (first + row) * product.inputStride, product.inputStride,
                     HWY_MIN(lanes, part.rows - row), vectors, quantised + row * part.inputStride, part.inputStride,
                     scales + row);
        part.output = product.output + first * product.outputStride;
        part.residual = product.residual ? product.residual + first * product.residualStride : nullptr;
        (product.weights.areFused ? multiplyPanels<FusedProducts> : multiplyPanels<IntegerProducts>)(part);
    }
}

inline void multiply(const MatrixProduct& product) {
    (product.weights.scales ? multiplyQuantised : multiplyPanels<FloatProducts>)(product);
}

#else

constexpr bool hasIntegerProducts = false;

inline bool cpuFusesProducts() {
    return false;
}

inline void multiply(const MatrixProduct& product) {
    multiplyPanels<FloatProducts>(product);
}

#endif

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
