#include "models/core/aligned_floats.h"

#include <algorithm>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace mien {

AlignedFloats AlignedFloats::uninitialised(std::size_t count) {
    constexpr std::size_t cacheLine = 64;
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    const std::size_t wanted = std::max<std::size_t>(count, 1) * sizeof(float);
    const std::size_t alignment = wanted >= hugePage / 2 ? hugePage : cacheLine;
    const std::size_t bytes = (wanted + alignment - 1) / alignment * alignment;

    AlignedFloats floats;
    floats.data_.reset(static_cast<float*>(std::aligned_alloc(alignment, bytes)));
    if (!floats.data_)
        throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // Small pages collide in the L2 cache and miss the TLB. This is only a hint, so a failure is harmless.
    if (alignment == hugePage)
        madvise(floats.data(), bytes, MADV_HUGEPAGE);
#endif
    return floats;
}

AlignedFloats AlignedFloats::zeros(std::size_t count) {
    AlignedFloats floats = uninitialised(count);
    std::fill_n(floats.data(), count, 0.0F);
    return floats;
}

} // namespace mien
