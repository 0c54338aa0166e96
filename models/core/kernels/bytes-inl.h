// Only kernels.cpp includes this, once for each instruction set, so it has no include guard.

#include "models/core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mien::HWY_NAMESPACE {

/// Memory sets the pace, so the compiler's own vectorising is enough.
inline void byteProducts(const std::int8_t* rows, int count, int size, const std::int16_t* vector, float* products) {
    for (int row = 0; row < count; ++row, rows += size) {
        std::int32_t sum = 0;
        for (int i = 0; i < size; ++i)
            sum += std::int16_t{rows[i]} * vector[i];
        products[row] = static_cast<float>(sum);
    }
}

} // namespace mien::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
