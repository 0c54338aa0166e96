#include "vision/media/streams/urls.h"

#include "vision/media/cameras/camera_devices.h"
#include "vision/media/streams/address_secrets.h"

#include <algorithm>
#include <filesystem>

namespace mien {
namespace {

bool isLetterOfAScheme(unsigned char letter) {
    return std::isalnum(letter) || letter == '+';
}

} // namespace

bool isUrl(const std::string& address) {
    const std::size_t end = address.find("://");
    return end != std::string::npos && end > 0 && std::all_of(address.data(), address.data() + end, isLetterOfAScheme);
}

std::string withoutPassword(const std::string& address) {
    if (isUrl(address))
        return shownAddress(address);
    const std::size_t colon = address.find(':');
    if (std::error_code error;
        colon == std::string::npos || isCameraAddress(address) || std::filesystem::exists(address, error))
        return address;
    // As in "door=rtsp://…", or after a stray space or quote.
    if (address.compare(colon, 3, "://") == 0)
        return address.substr(0, colon) + shownAddress('x' + address.substr(colon)).substr(1);
    // "user:password@host/path" is a URL whose scheme was forgotten.
    const bool lacksScheme = colon < address.find('/') && address.find_first_of("@?", colon) != std::string::npos;
    return lacksScheme ? shownAddress("x://" + address).substr(4) : address;
}

} // namespace mien
