#include "vision/media/photos/photo_format.h"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    std::istringstream file({bytes, size});
    mien::photoSignatureOf({bytes, size});
    mien::jpegKindOf(file);
    return 0;
}
