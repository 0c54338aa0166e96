#include "vision/media/streams/stream_address.h"

#include "vision/media/streams/address_secrets.h"
#include "vision/media/streams/urls.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    const std::string text(bytes, size);
    mien::StreamAddress address(text);
    mien::withoutCredentials(text);
    // What is saved of it leads back to it.
    const bool isUsable = address.isUnambiguous() && mien::isUrl(text);
    if (isUsable && !mien::isCompletedBy(mien::withoutSecrets(address.text()), address.text()))
        std::abort();
    // Whatever the user types into the password dialog arrives whole, and leads nowhere else.
    address = mien::StreamAddress("rtsp://camera:554/live");
    address.password = text.substr(0, text.find('\0'));
    const mien::StreamAddress again(address.text());
    if (again.password != address.password || again.url() != address.url())
        std::abort();
    return 0;
}
