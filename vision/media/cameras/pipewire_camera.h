#pragma once

#include "vision/media/cameras/pipewire_io.h"
#include "vision/media/live_source.h"

namespace mien {

/// Begins the path of a PipeWire camera, and names PipeWire as an output.
constexpr std::string_view pipeWirePrefix = "pipewire:";

/// Adds those of `nodes` that aren't among the V4L2 `cameras` already. A node replaces its device if that can't be
/// opened.
void addPipeWireCameras(std::vector<CameraDevice>& cameras, const std::vector<PipeWireNode>& nodes);

/// `modes` are the ones to try, best first. Throws Error.
Connection connectToPipeWireCamera(const CameraDevice& camera, const std::vector<CameraMode>& modes,
                                   const std::stop_token& stop);

/// Mien's picture as a PipeWire camera. It comes back by itself after a restart of the daemon.
class PipeWireOutput {
public:
    static bool isAvailable() { return pipeWireIo() && pipeWireIo()->isRunning(); }

    explicit PipeWireOutput(std::string name) : name_(std::move(name)) {}

    /// The first picture sets the size. Later pictures are letterboxed to fit.
    void write(const cv::Mat& pixels);

private:
    std::string name_;
    cv::Size size_;
    std::unique_ptr<PipeWireWriter> writer_;
    Clock::time_point nextTry_;
};

} // namespace mien
