// Included once for each instruction set.
#if defined(MIEN_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MIEN_VECTOR_INL_H
#undef MIEN_VECTOR_INL_H
#else
#define MIEN_VECTOR_INL_H
#endif

#include "models/core/kernels.h"

#include <hwy/highway.h>

// Register blocks are arrays of vectors; they stay in registers only if every loop over them is unrolled.
#ifndef MIEN_UNROLL
#define MIEN_UNROLL _Pragma("GCC unroll 32")
#define MIEN_DONT_UNROLL _Pragma("GCC unroll 1")
#endif

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

constexpr std::ptrdiff_t lanes = hn::MaxLanes(Floats());
constexpr int registers = HWY_ARCH_X86 && lanes < 16 ? 16 : 32;

HWY_INLINE Vector load(const float* from) {
    return hn::LoadU(Floats(), from);
}

HWY_INLINE void store(Vector value, float* to) {
    hn::StoreU(value, Floats(), to);
}

HWY_INLINE Vector splat(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE Vector zero() {
    return hn::Zero(Floats());
}

// Against zero, and among positive values, floats compare like integers. Integer units leave the multipliers free.

HWY_INLINE Vector larger(Vector a, Vector b) {
    return hn::BitCast(Floats(), hn::Max(hn::BitCast(Integers(), a), hn::BitCast(Integers(), b)));
}

HWY_INLINE Vector smaller(Vector a, Vector b) {
    return hn::BitCast(Floats(), hn::Min(hn::BitCast(Integers(), a), hn::BitCast(Integers(), b)));
}

/// The asm stops GCC from computing every address of a block in advance and keeping them all on the stack.
template <typename T>
HWY_INLINE void advance(T*& pointer, std::ptrdiff_t stride) {
    pointer += stride;
    asm("" : "+r"(pointer));
}

/// Pins a sum's place in the instruction order. It also stops GCC from giving the sum the register of an operand that
/// dies here, which would cost a copy or a spill later.
template <typename Sum, typename Operand>
HWY_INLINE void keepInPlace([[maybe_unused]] Sum& sum, [[maybe_unused]] Operand operand) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    asm volatile("" : "+v"(sum.raw) : "v"(operand.raw));
#endif
}

// A block holds `Vectors` vectors of channels, from `channel` on, for each of `Count` pixels.

template <int Vectors, int Count, typename Change>
HWY_INLINE void changeBlock(Vector (&block)[Vectors][Count], const Change& change) {
    MIEN_UNROLL
    for (int v = 0; v < Vectors; ++v) {
        MIEN_UNROLL
        for (int i = 0; i < Count; ++i)
            block[v][i] = change(block[v][i], v);
    }
}

// An activation is a functor on one vector. `v` is the index of that vector of channels in the block.

struct Relu {
    HWY_INLINE Vector operator()(Vector x, int /*v*/) const { return larger(x, zero()); }
};

struct Relu6 {
    HWY_INLINE Vector operator()(Vector x, int /*v*/) const { return smaller(larger(x, zero()), splat(6)); }
};

/// Slopes may be negative or above 1, so this is not max(x, slope * x).
struct Prelu {
    const float* slopes;
    HWY_INLINE Vector operator()(Vector x, int v) const {
        return hn::MulAdd(smaller(x, zero()), load(slopes + v * lanes) - splat(1), x);
    }
};

/// x / (1 + e^-x). The power is a power of two, made in the exponent's bits, times a polynomial that errs by 3e-6.
struct Silu {
    HWY_INLINE Vector operator()(Vector x, int /*v*/) const {
        const Vector power = hn::Max(hn::Min(x * splat(-1.442695F), splat(120)), splat(-120));
        const Vector rounded = power + splat(0x1.8p23F);
        const Vector rest = power - (rounded - splat(0x1.8p23F));
        Vector value = hn::MulAdd(splat(0.00957010F), rest, splat(0.05591786F));
        value = hn::MulAdd(value, rest, splat(0.24024745F));
        value = hn::MulAdd(value, rest, splat(0.69312181F));
        value = hn::MulAdd(value, rest, splat(0.99999926F));
        const auto bits = hn::BitCast(Integers(), value) + hn::ShiftLeft<23>(hn::BitCast(Integers(), rounded));
        return x / (hn::BitCast(Floats(), bits) + splat(1));
    }
};

/// Every kernel calls this on its sums while they are still in registers.
template <int Vectors, int Count>
HWY_INLINE void activate(Vector (&block)[Vectors][Count], const Epilogue& epilogue, std::ptrdiff_t channel) {
    switch (epilogue.activation) {
    case Activation::None:
        return;
    case Activation::Relu:
        return changeBlock(block, Relu());
    case Activation::Relu6:
        return changeBlock(block, Relu6());
    case Activation::Prelu:
        return changeBlock(block, Prelu{epilogue.slopes + channel});
    case Activation::Silu:
        return changeBlock(block, Silu());
    }
}

template <int Vectors, int Count>
HWY_INLINE void addBlock(Vector (&block)[Vectors][Count], const float* from, std::ptrdiff_t pixelStride,
                         int count = Count) {
    MIEN_UNROLL
    for (int i = 0; i < Count && i < count; ++i, advance(from, pixelStride)) {
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v)
            block[v][i] = block[v][i] + load(from + v * lanes);
    }
}

template <int Vectors, int Count>
HWY_INLINE void storeBlock(const Vector (&block)[Vectors][Count], float* to, std::ptrdiff_t pixelStride,
                           int count = Count) {
    MIEN_UNROLL
    for (int i = 0; i < Count && i < count; ++i, advance(to, pixelStride)) {
        MIEN_UNROLL
        for (int v = 0; v < Vectors; ++v)
            store(block[v][i], to + v * lanes);
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
