#include "vision/sources/source.h"

#include "vision/sources/camera.h"
#include "vision/sources/demo.h"
#include "vision/sources/live_source.h"
#include "vision/sources/photo.h"
#include "vision/sources/video.h"

#include <algorithm>
#include <filesystem>

namespace mien {
namespace {

class PhotoSource : public Source {
public:
    explicit PhotoSource(std::string file) : file_(std::move(file)), frame_(Frame{readPhoto(file_)}) {}

    SourceInfo info() const override { return {SourceKind::Photo, file_}; }
    std::optional<Frame> read(const std::stop_token& /*stop*/) override { return std::exchange(frame_, std::nullopt); }

private:
    std::string file_;
    std::optional<Frame> frame_;
};

bool isUrl(const std::string& address) {
    const std::size_t end = address.find("://");
    return end != std::string::npos && end > 0 &&
           std::all_of(address.data(), address.data() + end,
                       [](unsigned char c) { return std::isalnum(c) || c == '+'; });
}

bool looksSecret(std::string key) {
    std::transform(key.begin(), key.end(), key.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::array words{"pas", "pwd", "token", "secret", "key", "auth"};
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return key.find(word) != std::string::npos; });
}

} // namespace

SourceKind kindOf(const std::string& address) {
    if (address == "demo")
        return SourceKind::Demo;
    if (isUrl(address))
        return SourceKind::Stream;
    if (isCameraAddress(address))
        return SourceKind::Camera;
    return isPhoto(address) ? SourceKind::Photo : SourceKind::Video;
}

std::unique_ptr<Source> openSource(const std::string& address, const SourceOptions& options) {
    switch (kindOf(address)) {
    case SourceKind::Photo:
        return std::make_unique<PhotoSource>(address);
    case SourceKind::Video:
        return openVideo(address);
    case SourceKind::Demo:
        return std::make_unique<LiveSource>(SourceInfo{SourceKind::Demo, address}, connectToDemo, options);
    case SourceKind::Camera:
        return openCamera(address, options);
    case SourceKind::Stream:
        break;
    }
    return std::make_unique<LiveSource>(
        SourceInfo{SourceKind::Stream, withoutPassword(address)},
        [address](const std::stop_token& stop) { return connectToStream(address, stop); }, options);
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
    std::string url = address;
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
