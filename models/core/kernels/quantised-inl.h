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
    using Sum = hn::Vec<Integers>;
    static constexpr bool hasSegments = false;
    static HWY_INLINE Sum start(Vector /*bias*/) { return hn::Zero(Integers()); }

    /// The empty asm statements fix the instruction order. GCC lacks the registers to interleave rows, and Zen 3
    /// schedules best when all of a row's products come before its sums.
    template <int Vectors, int Rows>
    static HWY_INLINE void add(Sum (&sums)[Vectors][Rows], int row, Vector values, const Vector (&weights)[Vectors]) {
        const hn::Repartition<std::int16_t, Floats> pairs;
        Sum products[Vectors];
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            Sum unusedOnX86 = start(values);
            products[v] = hn::ReorderWidenMulAccumulate(Integers(), hn::BitCast(pairs, values),
                                                        hn::BitCast(pairs, weights[v]), start(values), unusedOnX86);
            asm volatile("" : "+v"(products[v].raw));
        }
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            sums[v][row] = sums[v][row] + products[v];
            keepInPlace(sums[v][row], products[v]);
        }
    }

    /// Rows first and then columns, so that few scales need registers at a time.
    template <int Vectors, int Rows>
    static HWY_INLINE void end(const Sum (&sums)[Vectors][Rows], const float* rowScales, const float* scales,
                               const float* bias, Vector (&results)[Vectors][Rows]) {
        MIEN_UNROLL
        for (int r = 0; r < Rows; ++r) {
            MIEN_UNROLL
            for (int v = 0; v < Vectors; ++v) {
                results[v][r] = hn::ConvertTo(Floats(), sums[v][r]) * splat(rowScales[r]);
                asm volatile("" : "+v"(results[v][r].raw));
            }
        }
        changeBlock(results, [=](Vector x, int v) HWY_ATTR {
            x = hn::MulAdd(x, load(scales + v * lanes), load(bias + v * lanes));
            asm volatile("" : "+v"(x.raw));
            return x;
        });
    }
};

#if HWY_TARGET <= HWY_AVX2

/// VNNI multiplies and adds in one instruction, with identical results. This is assembly because Highway has no target
/// for 256-bit VNNI, and its 512-bit target requires further CPU features.
struct FusedProducts : IntegerProducts {
    template <int Vectors, int Rows>
    static HWY_INLINE void add(Sum (&sums)[Vectors][Rows], int row, Vector values, const Vector (&weights)[Vectors]) {
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            auto& sum = sums[v][row].raw;
            if constexpr (lanes == 16)
                asm volatile("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(weights[v].raw), "v"(values.raw));
            else
                asm volatile("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(weights[v].raw), "x"(values.raw));
            keepInPlace(sums[v][row], values);
            keepInPlace(sums[v][row], weights[v]);
        }
    }
};

inline bool cpuHasVnni() {
    std::array<unsigned, 4> leaf{};
    __get_cpuid_count(7, lanes == 16 ? 0 : 1, &leaf[0], &leaf[1], &leaf[2], &leaf[3]);
    return (lanes == 16 ? leaf[2] & bit_AVX512VNNI : leaf[0] & bit_AVXVNNI) != 0;
}

#else

using FusedProducts = IntegerProducts;

inline bool cpuHasVnni() {
    return false;
}

#endif

/// Lane r of the result is the sum of vector r's lanes. Each round adds neighbouring lanes, and halves the vectors.
HWY_INLINE Vector sumsOfLanes(const Vector* vectors) {
    Vector sums[lanes];
    MIEN_UNROLL
    for (int i = 0; i < lanes; ++i)
        sums[i] = vectors[i];
    MIEN_UNROLL
    for (int i = 0; i < lanes - 1; ++i) {
        const Vector low = sums[2 * i % lanes];
        const Vector high = sums[(2 * i + 1) % lanes];
        sums[i] = hn::ConcatEven(Floats(), high, low) + hn::ConcatOdd(Floats(), high, low);
    }
    return sums[lanes - 2];
}

/// Writes rows as 16-bit integers, paired as `Panels` describes, and their scales in whole vectors. `Vectors` is the
/// row length if it is known at compile time, and otherwise 0.
template <int Vectors>
void quantiseRows(const float* input, std::ptrdiff_t inputStride, int rows, int vectors, float* output,
                  std::ptrdiff_t outputStride, float* scales) {
    const std::ptrdiff_t depth = (Vectors > 0 ? Vectors : vectors) * lanes;
    Vector squares[roundUp(mostQuantisedRows, lanes)];
    const float* from = input;
    for (int r = 0; r < rows; ++r, from += inputStride) {
        Vector even = splat(1e-30F); // keeps a row of zeros finite
        Vector odd = zero();
        std::ptrdiff_t k = 0;
        for (; k + 2 * lanes <= depth; k += 2 * lanes) {
            even = hn::MulAdd(load(from + k), load(from + k), even);
            odd = hn::MulAdd(load(from + k + lanes), load(from + k + lanes), odd);
        }
        if (k < depth)
            even = hn::MulAdd(load(from + k), load(from + k), even);
        squares[r] = even + odd;
    }
    for (int r = rows; r % lanes != 0; ++r)
        squares[r] = splat(1);

    float factors[roundUp(mostQuantisedRows, lanes)];
    for (int r = 0; r < rows; r += lanes) {
        // The approximation errs by less than the room that `quantisedLength` leaves.
        const Vector factor = hn::ApproximateReciprocalSqrt(sumsOfLanes(squares + r)) * splat(quantisedLength);
        store(factor, factors + r);
        store(splat(1) / factor, scales + r);
    }

    const hn::Repartition<std::int16_t, Floats> shorts;
    for (int r = 0; r < rows; ++r, input += inputStride, output += outputStride) {
        const Vector rowFactor = splat(factors[r]);
        const auto rounded = [&](std::ptrdiff_t k) HWY_ATTR {
            return hn::BitCast(Integers(), hn::MulAdd(load(input + k), rowFactor, splat(integerRounder)));
        };
        std::ptrdiff_t k = 0;
        float* to = output;
        for (; k + 2 * lanes <= depth; k += 2 * lanes, to += lanes) {
            const auto high = hn::BitCast(shorts, hn::ShiftLeft<16>(rounded(k + lanes)));
            store(hn::BitCast(Floats(), hn::OddEven(high, hn::BitCast(shorts, rounded(k)))), to);
        }
        if (k < depth) {
            const auto last = hn::BitCast(shorts, rounded(k));
            store(hn::BitCast(Floats(), hn::ConcatEven(shorts, last, last)), to);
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
        quantise(product.input + first * product.inputStride, product.inputStride, part.rows, vectors, quantised,
                 part.inputStride, scales);
        part.output = product.output + first * product.outputStride;
        part.residual = product.residual ? product.residual + first * product.residualStride : nullptr;
        (product.weights.useVnni ? multiplyPanels<FusedProducts> : multiplyPanels<IntegerProducts>)(part);
    }
}

inline void multiply(const MatrixProduct& product) {
    (product.weights.scales ? multiplyQuantised : multiplyPanels<FloatProducts>)(product);
}

#else

constexpr bool hasIntegerProducts = false;

inline bool cpuHasVnni() {
    return false;
}

inline void multiply(const MatrixProduct& product) {
    multiplyPanels<FloatProducts>(product);
}

#endif

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
