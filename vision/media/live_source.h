#pragma once

#include "vision/media/source.h"

#include <thread>

namespace mien {

/// One unbroken run of a live source's pictures. Returns an empty picture for a frame to skip, or if none came
/// soon; throws Error when the run is broken off, or SourceEnded.
using Connection = std::function<cv::Mat()>;

/// There is no more, as at the end of a file that is served as a stream.
struct SourceEnded {};

/// Reads a camera or a stream on a thread of its own, keeps only the newest frame, and reconnects after a failure: a
/// camera twice a second, and a stream ever more rarely, down to twice a minute.
class LiveSource : public Source {
public:
    /// `connect` may outlive this object, so it must own all that it uses.
    using Connect = std::function<Connection(const std::stop_token&)>;

    LiveSource(SourceInfo info, Connect connect, SourceOptions options);

    /// Takes half a second at most: a thread that is stuck in a driver is left to end by itself.
    ~LiveSource() override;

    SourceInfo info() const override { return info_; }
    std::optional<Frame> read(const std::stop_token& stop) override;

private:
    struct Shared;
    void report(const std::optional<Error>& trouble);

    SourceInfo info_;
    SourceOptions options_;
    std::shared_ptr<Shared> shared_;
    std::jthread thread_;
    bool hasWorked_ = false;
    std::string reported_;
};

} // namespace mien
