#include "vision/media/streams/address_secrets.h"

#include "vision/media/streams/path_secrets.h"
#include "vision/media/streams/stream_address.h"
#include "vision/media/streams/urls.h"

#include <tuple>

namespace mien {
namespace {

MaskedPath maskedPathOf(const StreamAddress& address, const std::string& name) {
    if (!address.isUnambiguous())
        return {std::string(secretGap), {}};
    const bool isTopic = (address.scheme == "mqtt" || address.scheme == "mqtts") &&
                         address.path.find_first_of("?#") == std::string::npos;
    return isTopic ? MaskedPath{address.path, {}} : maskPath(address.path, name);
}

} // namespace

std::string shownAddress(const std::string& url, const std::string& name) {
    StreamAddress parts(url);
    parts.path = maskedPathOf(parts, name).text;
    return url.substr(0, parts.scheme.size()) + "://" + parts.location();
}

std::string withoutSecrets(const std::string& address, const std::string& name) {
    if (!isUrl(address))
        return address;
    StreamAddress parts(address);
    auto [path, blanks] = maskedPathOf(parts, name);
    const std::optional<PathSpan> place = placeForSecret(path);
    const bool takesThePassword = parts.login().empty() && place && blanks == std::vector{place->start};
    for (; !takesThePassword && !blanks.empty(); blanks.pop_back())
        path.insert(blanks.back(), secretGap);
    parts.path = path;
    parts.password.clear();
    return parts.text();
}

bool hasSecrets(const std::string& address, const std::string& name) {
    return isUrl(address) && StreamAddress(address).text() != withoutSecrets(address, name);
}

bool hasMaskedPath(const std::string& address) {
    return hasGap(StreamAddress(address).path);
}

bool isCompletedBy(const std::string& saved, const std::string& whole) {
    const StreamAddress mask(saved);
    const StreamAddress parts(whole);
    const auto placeOf = [](const StreamAddress& address) {
        return std::tuple(address.scheme, address.user, address.host(), address.port(), address.trusted);
    };
    return parts.isUnambiguous() && placeOf(parts) == placeOf(mask) && fitsMask(parts.path, mask.path);
}

} // namespace mien
