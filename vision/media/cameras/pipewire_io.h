#pragma once

#include "vision/media/cameras/camera_devices.h"

#include <chrono>
#include <memory>
#include <span>

// libpipewire is behind a plug-in. It loads the system's own modules, so a package can't bring it along, and Mien
// must run where there is none.
namespace mien {

/// A video source in PipeWire's graph.
struct PipeWireNode {
    std::string name; ///< survives a restart of the daemon
    std::string description;
    std::string target; ///< by which a stream asks for it, until the daemon restarts
    std::string origin; ///< such as "v4l2:/dev/video0" or "libcamera:ID"; empty for a program's picture
    bool isOwn = false; ///< this process offers it
    std::vector<CameraMode> modes = {};
};

struct PipeWireFrame {
    std::vector<unsigned char> bytes;
    CameraMode mode;
    int rowBytes = 0;
    int orientation = 1; ///< as in EXIF
};

class PipeWireReader {
public:
    virtual ~PipeWireReader() = default;
    /// The newest frame since the last call. Nothing if none comes in time.
    virtual std::optional<PipeWireFrame> read(std::chrono::milliseconds patience) = 0;
    /// Whether the node or the daemon is gone, or no mode could be agreed on.
    virtual bool isLost() = 0;
};

class PipeWireWriter {
public:
    virtual ~PipeWireWriter() = default;
    virtual void write(std::span<const unsigned char> frame) = 0;
    virtual bool isLost() = 0;
};

/// Without a daemon, the list is empty and the others return null.
struct PipeWireIo {
    bool (*isRunning)();
    std::vector<PipeWireNode> (*listNodes)();
    std::unique_ptr<PipeWireReader> (*read)(const PipeWireNode& node, std::span<const CameraMode> modes);
    /// Offers a camera with one YUYV mode.
    std::unique_ptr<PipeWireWriter> (*offer)(const std::string& description, const CameraMode& mode);
};

/// Null if the system has no PipeWire.
const PipeWireIo* pipeWireIo();

} // namespace mien
