#include "vision/sources/photo_header.h"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    std::istringstream file({bytes, size});
    const mien::PhotoHeader header = mien::readPhotoHeader(file);
    if (header.orientation < 1 || header.orientation > 8)
        std::abort();
    if (header.format == mien::PhotoFormat::Jpeg)
        mien::jpegIsWhole(file);
    return 0;
}
