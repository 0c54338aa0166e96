#pragma once

#include "vision/base/clock.h"
#include "vision/media/photos/photo.h"

#include <opencv2/core.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace mien {

struct Frame {
    cv::Mat pixels;     ///< upright 8-bit BGR, never changed once read
    double seconds = 0; ///< into the file, or since a live source opened
    Clock::time_point captured = Clock::now();
    PhotoTraits traits = {};
    bool followsSeek = false;
    bool wrapsAround = false; ///< a 360° picture, whose left and right edges meet
};

/// Thrown by a truncated or damaged video, after it has returned all the frames that it can.
class IncompleteVideo : public Error {
    using Error::Error;
};

enum class SourceKind { Photo, Video, Demo, Camera, Stream };

constexpr bool isLive(SourceKind kind) {
    return kind >= SourceKind::Demo;
}

struct SourceInfo {
    SourceKind kind = SourceKind::Photo;
    std::string name;    ///< safe to show: it never has a password
    double duration = 0; ///< in seconds; 0 if unknown or not a video
    std::string cameraId = {};
    bool hasSound = false; ///< only ever set for a video

    bool isLive() const { return mien::isLive(kind); }
    bool isCameraOrStream() const { return kind >= SourceKind::Camera; }
};

class Source {
public:
    virtual ~Source() = default;

    virtual SourceInfo info() const = 0;

    /// The next frame, or nothing at the end or soon after `stop` is requested. Throws Error if a file is damaged or a
    /// live source never worked. A live source that has worked is reconnected indefinitely, unless its Error has a
    /// `need`.
    virtual std::optional<Frame> read(const std::stop_token& stop) = 0;

    /// Makes the frame at `seconds` the next to be read. Only videos can seek; other sources ignore the call.
    virtual void seek(double /*seconds*/) {}

    /// Warnings about content of the file that isn't read. Complete once the first frame has been read.
    virtual std::vector<Error> warnings() const { return {}; }
};

struct SourceOptions {
    /// Such as "1280x720@30 MJPG"; see `CameraMode`. If empty, the best mode is chosen.
    std::string cameraMode = {};
    /// Keeps trying a live source even if it has never worked.
    bool waitForLiveSource = false;
    /// Called within `read`: with the Error when a live source fails, and with nothing when it recovers.
    std::function<void(const std::optional<Error>&)> onTrouble = {};
    /// Visits are logged, so a snapshot that stays the same is an empty doorway, and not the end.
    bool isWatched = false;
};

/// What `address` names, judging files by their content: "demo", a camera's index, path or id, a URL, a file,
/// or "-" for standard input.
SourceKind kindOf(const std::string& address);

/// Throws Error, naming the source.
std::unique_ptr<Source> openSource(const std::string& address, const SourceOptions& options = {});

} // namespace mien
