#include "app/memory.h"

#include <malloc.h>

namespace mien {

void reuseFrameMemory() {
#ifdef __GLIBC__
    constexpr int largestFrame = 26 << 20; // 4K
    mallopt(M_MMAP_THRESHOLD, largestFrame);
    mallopt(M_TRIM_THRESHOLD, 2 * largestFrame);
#endif
}

} // namespace mien
