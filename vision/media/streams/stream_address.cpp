#include "vision/media/streams/stream_address.h"

#include "vision/base/error.h"
#include "vision/media/streams/path_secrets.h"
#include "vision/media/streams/urls.h"

#include <curl/curl.h>

#include <memory>

namespace mien {
namespace {

const std::string trustMark = "#trust=";

using CurlUrl = std::unique_ptr<CURLU, void (*)(CURLU*)>;

/// The host, port and path after a login, as libcurl parses them. Null if they are not valid.
CurlUrl parsedLocation(const std::string& location) {
    CurlUrl url(curl_url(), curl_url_cleanup);
    if (location.starts_with('/') || location.find('\0') != std::string::npos ||
        curl_url_set(url.get(), CURLUPART_URL, ("http://" + location).c_str(), CURLU_PATH_AS_IS | CURLU_ALLOW_SPACE) !=
            CURLUE_OK)
        url.reset();
    return url;
}

std::string urlPart(const CurlUrl& url, CURLUPart which) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
    return text ? text : "";
}

std::size_t standardHostStart(const std::string& rest) {
    return rest.substr(0, rest.find_first_of("/?#")).rfind('@') + 1;
}

/// The possible starts of the host. Stops at two, which already makes the address ambiguous.
std::vector<std::size_t> hostStartsIn(const std::string& rest) {
    const auto isHostAt = [&](std::size_t start) {
        const std::size_t end = std::min(rest.find_first_of("/?#@", start), rest.size());
        return rest[end] != '@' && parsedLocation(rest.substr(start, end - start)) != nullptr;
    };
    std::vector<std::size_t> starts;
    if (const std::size_t standard = standardHostStart(rest); isHostAt(standard))
        starts.push_back(standard);
    // Each later "@" may end a password, if a colon has begun one.
    const std::size_t colon = rest.starts_with('[') && !starts.empty() ? std::string::npos : rest.find(':');
    const std::size_t last = rest.rfind('@');
    for (std::size_t at = rest.find('@', std::max(colon, rest.find_first_of("/?#")));
         at != std::string::npos && starts.size() < 2; at = rest.find('@', at + 1))
        if (at == last || isHostAt(at + 1)) // or a typo in the host would make part of the password the host
            starts.push_back(at + 1);
    return starts;
}

} // namespace

StreamAddress::StreamAddress(const std::string& address) {
    std::string rest = takeScheme(address);
    std::string fingerprint;
    if (const std::size_t mark = rest.rfind(trustMark);
        mark != std::string::npos && rest.find('@', mark) == std::string::npos) {
        fingerprint = inLowerCase(rest.substr(mark + trustMark.size()));
        std::erase(fingerprint, ':'); // as browsers and openssl show it
        rest.resize(mark);
    }
    const std::vector<std::size_t> starts = hostStartsIn(rest);
    isAmbiguous_ = starts.size() > 1;
    if (starts.size() == 1)
        read(rest, starts.front());
    // Another mark would be taken for the fingerprint when the address is read again.
    if (path.find(trustMark) != std::string::npos || fingerprint.find('#') != std::string::npos)
        host_.clear();
    if (isUnambiguous())
        trusted = fingerprint;
}

StreamAddress StreamAddress::strict(const std::string& url) {
    StreamAddress address;
    const std::string rest = address.takeScheme(url);
    address.read(rest, standardHostStart(rest));
    return address;
}

std::string StreamAddress::takeScheme(const std::string& address) {
    const std::size_t end = address.find("://");
    if (end == std::string::npos)
        return {};
    scheme = inLowerCase(address.substr(0, end));
    return address.substr(end + 3);
}

void StreamAddress::read(const std::string& rest, std::size_t hostStart) {
    const std::string location = rest.substr(hostStart);
    const CurlUrl parsed = parsedLocation(location);
    if (!parsed)
        return;
    host_ = inLowerCase(urlPart(parsed, CURLUPART_HOST));
    if (host_.starts_with('['))
        host_ = host_.substr(1, host_.size() - 2);
    if (const std::string zone = urlPart(parsed, CURLUPART_ZONEID); !zone.empty())
        host_ += '%' + zone;
    if (const std::string port = urlPart(parsed, CURLUPART_PORT); !port.empty())
        port_ = std::stoi(port);
    hostAndPort_ = location.substr(0, location.find_first_of("/?#"));
    path = location.substr(hostAndPort_.size());
    if (hostStart > 0) {
        const std::string login = rest.substr(0, hostStart - 1);
        const std::size_t colon = login.find(':');
        user = percentDecoded(login.substr(0, colon));
        password = colon == std::string::npos ? "" : percentDecoded(login.substr(colon + 1));
    }
}

void StreamAddress::requireUnambiguous() const {
    if (isAmbiguous_)
        throw Error("The %1:// address can be read in two ways, so Mien won't use it. In a password, write @ as %40, "
                    "# as %23, / as %2F and ? as %3F. In a path, write @ as %40.",
                    {scheme}, Error::Need::AnotherSource);
    if (!isUnambiguous())
        throw Error("The %1:// address has a mistake. Write it as %1://user:password@host:port/path, of which only "
                    "the host is needed.",
                    {scheme}, Error::Need::AnotherSource);
}

void StreamAddress::setSecret(const std::string& secret) {
    if (const std::optional<PathSpan> place = placeForSecret(path); user.empty() && place)
        path.replace(place->start, place->size, percentEncoded(secret));
    else
        password = secret;
}

std::string StreamAddress::login() const {
    return user.empty() && password.empty() ? "" : percentEncoded(user) + ':' + percentEncoded(password) + '@';
}

std::string StreamAddress::text() const {
    const std::string shownLogin = password.empty() && !user.empty() ? percentEncoded(user) + '@' : login();
    std::string text = scheme + "://" + shownLogin + hostAndPort_;
    for (const char letter : path) // a bare "@" could be taken for the end of the login
        text += letter == '@' && !shownLogin.empty() ? "%40" : std::string(1, letter);
    return text + (trusted.empty() ? "" : trustMark + trusted);
}

} // namespace mien
