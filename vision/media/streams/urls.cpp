#include "vision/media/streams/urls.h"

#include "vision/media/cameras/camera_devices.h"
#include "vision/media/streams/address_secrets.h"

#include <curl/curl.h>

#include <algorithm>
#include <filesystem>
#include <memory>

namespace mien {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

} // namespace

bool isUrl(const std::string& address) {
    const auto isSchemeLetter = [](unsigned char letter) { return std::isalnum(letter) || letter == '+'; };
    const std::size_t end = address.find("://");
    return end != std::string::npos && end > 0 && std::all_of(address.data(), address.data() + end, isSchemeLetter);
}

std::string withoutCredentials(const std::string& address) {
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

std::string percentEncoded(const std::string& text) {
    return CurlText(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free).get();
}

std::string percentDecoded(const std::string& text) {
    int size = 0;
    const CurlText decoded(curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
    return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string inLowerCase(std::string text) {
    for (char& letter : text)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return text;
}

} // namespace mien
