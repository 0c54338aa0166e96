#include "vision/sources/urls.h"

#include "vision/sources/camera_devices.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace mien {
namespace {

bool looksSecret(std::string key) {
    std::transform(key.begin(), key.end(), key.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::array words{"pas", "pwd", "token", "secret", "key", "auth"};
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return key.find(word) != std::string::npos; });
}

} // namespace

bool isUrl(const std::string& address) {
    const std::size_t end = address.find("://");
    return end != std::string::npos && end > 0 &&
           std::all_of(address.data(), address.data() + end,
                       [](unsigned char c) { return std::isalnum(c) || c == '+'; });
}

std::string withoutPassword(const std::string& address) {
    if (!isUrl(address)) {
        // "user:password@host/path" is a URL whose scheme was forgotten, unless there is such a file.
        const std::size_t colon = address.find(':');
        std::error_code error;
        const bool lacksScheme = colon < address.find('/') && address.find('@', colon) != std::string::npos &&
                                 !isCameraAddress(address) && !std::filesystem::exists(address, error);
        return lacksScheme ? withoutPassword("x://" + address).substr(4) : address;
    }
    std::string url = address.substr(0, address.rfind("#trust="));
    const std::size_t host = url.find_first_of("/?", url.find("://") + 3);
    for (std::size_t equals = url.find('='); equals != std::string::npos; equals = url.find('=', equals + 1)) {
        const std::size_t key = url.find_last_of("/?&;=", equals - 1) + 1;
        if (key > host && looksSecret(url.substr(key, equals - key)))
            url.erase(equals + 1, url.find_first_of("&;", equals) - (equals + 1));
    }
    // People paste passwords with a bare "@" or "/" in them, so the last "@" counts.
    const std::size_t start = url.find("://") + 3;
    if (const std::size_t at = url.rfind('@'); at != std::string::npos && at >= start)
        url.erase(start, at + 1 - start);
    return url;
}

} // namespace mien
