#include "vision/media/source.h"

#include "vision/base/log.h"
#include "vision/media/cameras/camera_devices.h"
#include "vision/media/input_file.h"
#include "vision/media/live_source.h"
#include "vision/media/streams/urls.h"
#include "vision/media/video/video.h"

namespace mien {
namespace {

class PhotoSource : public Source {
public:
    explicit PhotoSource(std::string file) : file_(std::move(file)), photo_(loadPhoto(file_)) {
        photo_.traits.panorama = Panorama::of(wholeFileOf(file_));
    }

    SourceInfo info() const override { return {SourceKind::Photo, file_}; }
    std::vector<Error> warnings() const override { return photo_.warnings; }

    std::optional<Frame> read(const std::stop_token& /*stop*/) override {
        if (photo_.pixels.empty())
            return std::nullopt;
        const bool wraps = photo_.traits.panorama && photo_.traits.panorama->wrapsAround();
        return Frame{.pixels = std::move(photo_.pixels), .traits = std::move(photo_.traits), .wrapsAround = wraps};
    }

private:
    std::string file_;
    Photo photo_;
};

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
    const SourceKind kind = kindOf(address);
    constexpr std::array kinds{"a photo", "a video", "the demo", "a camera", "a stream"};
    logEvent("source", std::string("opening ") + kinds.at(static_cast<std::size_t>(kind)));
    switch (kind) {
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
        SourceInfo{SourceKind::Stream, withoutCredentials(address)},
        [address, isWatched = options.isWatched](const std::stop_token& stop) {
            return connectToStream(address, stop, isWatched);
        },
        options);
}

} // namespace mien
