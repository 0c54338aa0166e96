#include "vision/sources/streams/stream_address.h"

#include "vision/sources/urls.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    const std::string text(bytes, size);
    mien::StreamAddress address(text);
    mien::withoutPassword(address.text());
    // Whatever the user types into the password dialog arrives whole, and leads nowhere else.
    address = mien::StreamAddress("rtsp://camera:554/live");
    address.password = text.substr(0, text.find('\0'));
    const mien::StreamAddress again(address.text());
    if (again.password != address.password || again.url() != address.url())
        std::abort();
    return 0;
}
