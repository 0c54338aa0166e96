#include "vision/media/streams/url_text.h"

#include <curl/curl.h>

#include <memory>

namespace mien {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

} // namespace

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
