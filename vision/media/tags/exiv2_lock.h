#pragma once

#include <exiv2/exiv2.hpp>

#include <cstdlib>
#include <mutex>

namespace mien {

/// To be held around every use of Exiv2, whose XMP toolkit is not thread-safe.
inline std::unique_lock<std::mutex> lockExiv2() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    [[maybe_unused]] static const bool isSetUp = [] {
        Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if !EXIV2_TEST_VERSION(0, 28, 3)
        Exiv2::enableBMFF();
#endif
        Exiv2::XmpProperties::registerNs("urn:mien:tags:1/", "mien");
        // Exiv2 frees the namespaces that it has met only when asked.
        std::atexit([] {
            const std::lock_guard ending(mutex);
            Exiv2::XmpParser::terminate();
        });
        return Exiv2::XmpParser::initialize();
    }();
    return lock;
}

} // namespace mien
