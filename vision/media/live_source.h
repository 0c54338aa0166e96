#pragma once

#include "vision/media/source.h"

#include <deque>
#include <thread>

namespace mien {

/// Returns the next picture of one connection to a live source. An empty picture means a frame to skip, or a short
/// timeout. Throws Error when the connection is lost, and SourceEnded at a regular end.
using Connection = std::function<cv::Mat()>;

/// A camera whose pictures come further apart than this is taken for broken.
constexpr std::chrono::seconds longestPictureGap{15};

/// Thrown at a live source's regular end, as when a file is served as a stream.
struct SourceEnded {};

/// Reads a camera or a stream on its own thread, and keeps only the newest frame. After a failure it reconnects: to a
/// camera every 0.5 s, and to a stream with a back-off from 0.5 s to 30 s.
class LiveSource : public Source {
public:
    /// `connect` may outlive this object, so it must own all that it uses.
    using Connect = std::function<Connection(const std::stop_token&)>;

    LiveSource(SourceInfo info, Connect connect, SourceOptions options);

    /// Blocks for half a second at most: a thread that is stuck in a driver is detached.
    ~LiveSource() override;

    SourceInfo info() const override { return info_; }
    std::optional<Frame> read(const std::stop_token& stop) override;

private:
    struct Shared;
    Clock::duration patience() const;
    void report(const std::optional<Error>& trouble);

    SourceInfo info_;
    SourceOptions options_;
    std::shared_ptr<Shared> shared_;
    std::jthread thread_;
    std::optional<Clock::time_point> lastFrame_;
    std::deque<Clock::duration> gaps_; ///< between the last few frames
    std::string reported_;
};

/// Two public-domain portraits drifting about a 1280x720 picture, 30 times a second.
Connection connectToDemo(const std::stop_token& stop);

/// Connects to the named host and no other. Gives up when the host falls silent, or as soon as `stop` is requested. A
/// file is played once, at its own speed, and a camera's snapshot URL is polled.
Connection connectToStream(const std::string& address, const std::stop_token& stop, bool isWatched = false);

/// Reads a camera through OpenCV's V4L2 back end, or through PipeWire. After an unplug, finds the camera again under
/// any device number.
std::unique_ptr<Source> openCamera(const std::string& address, const SourceOptions& options);

} // namespace mien
