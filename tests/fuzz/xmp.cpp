#include "vision/media/tags/photo_notes.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        for (const mien::FaceRegion& region : mien::notesInXmp({bytes, size}, static_cast<int>(size % 8) + 1).regions)
            if (region.tag.name.empty() || !(region.box.area() >= 0 && region.box.area() < 4))
                std::abort();
    } catch (const mien::Error&) {
        // Refusing is right.
    }
    return 0;
}
