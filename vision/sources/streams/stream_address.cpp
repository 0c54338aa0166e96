#include "vision/sources/streams/stream_address.h"

#include "vision/sources/ffmpeg.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>

namespace mien {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

const std::string trustMark = "#trust=";

std::string percentEncoded(const std::string& text) {
    return CurlText(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free).get();
}

std::string percentDecoded(const std::string& text) {
    return CurlText(curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free).get();
}

std::string inLowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

/// People paste passwords with a bare "@", "/" or "#" in them. Then what follows the colon can't be a port.
std::size_t endOfLogin(const std::string& rest) {
    const std::string authority = rest.substr(0, rest.find_first_of("/?#"));
    const std::size_t at = authority.rfind('@');
    const std::size_t colon = authority.rfind(':');
    const bool hasNoPort = colon != std::string::npos && (at == std::string::npos || colon > at) &&
                           !authority.ends_with(']') &&
                           authority.find_first_not_of("0123456789", colon + 1) != std::string::npos;
    return hasNoPort ? rest.rfind('@') : at;
}

} // namespace

StreamAddress::StreamAddress(const std::string& address) {
    const std::size_t schemeEnd = std::min(address.find("://"), address.size());
    scheme = inLowerCase(address.substr(0, schemeEnd));
    location = address.substr(std::min(schemeEnd + 3, address.size()));
    if (const std::size_t mark = location.rfind(trustMark); mark != std::string::npos) {
        trusted = inLowerCase(location.substr(mark + trustMark.size()));
        std::erase(trusted, ':'); // as browsers and openssl show it
        location.resize(mark);
    }
    if (const std::size_t at = endOfLogin(location); at != std::string::npos) {
        const std::size_t colon = std::min(location.find(':'), at);
        user = percentDecoded(location.substr(0, colon));
        password = colon < at ? percentDecoded(location.substr(colon + 1, at - colon - 1)) : "";
        location.erase(0, at + 1);
    }
}

std::string StreamAddress::host() const {
    std::array<char, 1024> host{};
    av_url_split(nullptr, 0, nullptr, 0, host.data(), host.size(), nullptr, nullptr, 0, url().c_str());
    return inLowerCase(host.data());
}

int StreamAddress::port() const {
    int port = -1;
    av_url_split(nullptr, 0, nullptr, 0, nullptr, 0, &port, nullptr, 0, url().c_str());
    return port;
}

std::string StreamAddress::path() const {
    return location.substr(std::min(location.find_first_of("/?"), location.size()));
}

void StreamAddress::setSecret(const std::string& secret) {
    const std::size_t empty = (location + '&').find("=&");
    if (user.empty() && empty != std::string::npos)
        location.insert(empty + 1, percentEncoded(secret));
    else
        password = secret;
}

std::string StreamAddress::login() const {
    return user.empty() && password.empty() ? "" : percentEncoded(user) + ':' + percentEncoded(password) + '@';
}

std::string StreamAddress::text() const {
    const std::string shownLogin = password.empty() && !user.empty() ? percentEncoded(user) + '@' : login();
    return scheme + "://" + shownLogin + location + (trusted.empty() ? "" : trustMark + trusted);
}

} // namespace mien
