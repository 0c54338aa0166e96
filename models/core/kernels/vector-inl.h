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
#define MIEN_UNROLL _Pragma("GCC unroll 16")
#define MIEN_DONT_UNROLL _Pragma("GCC unroll 1")
#endif

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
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

/// Applies the activation to a block of sums that all belong to the vector at `channel`.
template <int Count>
HWY_INLINE void activate(Vector (&sums)[Count], const Epilogue& epilogue, std::ptrdiff_t channel) {
    switch (epilogue.activation) {
    case Activation::None:
        break;
    case Activation::Relu:
        MIEN_UNROLL
        for (int i = 0; i < Count; ++i)
            sums[i] = hn::Max(sums[i], zero());
        break;
    case Activation::Relu6:
        MIEN_UNROLL
        for (int i = 0; i < Count; ++i)
            sums[i] = hn::Min(hn::Max(sums[i], zero()), splat(6));
        break;
    case Activation::Prelu:
        // Slopes may be negative or above 1, so this is not max(x, slope * x).
        const Vector slope = load(epilogue.slopes + channel);
        MIEN_UNROLL
        for (int i = 0; i < Count; ++i)
            sums[i] = hn::IfThenElse(hn::Lt(sums[i], zero()), hn::Mul(sums[i], slope), sums[i]);
        break;
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
