#pragma once

#include "vision/media/cameras/pipewire_io.h"

#include <pipewire/pipewire.h>
#include <spa/pod/builder.h>

#include <functional>

namespace mien::pipewire {

/// A connection to the daemon, served by a thread that all links share. It is that thread's lock, under which callbacks
/// run.
class Link {
public:
    Link();
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void lock() { pw_thread_loop_lock(loop_); }
    void unlock() { pw_thread_loop_unlock(loop_); }

    /// Null if there is no daemon.
    pw_core* core() const { return core_; }

    // These need the lock.
    bool isLost() const { return !core_ || isLost_; }
    /// Waits until the daemon has answered all requests so far. False if it doesn't.
    bool sync();
    /// Until `isDone` holds, which is checked after each `wake`, or the daemon is lost.
    bool waitFor(std::chrono::milliseconds patience, const std::function<bool()>& isDone);
    void wake() { pw_thread_loop_signal(loop_, false); }

private:
    pw_thread_loop* loop_;
    pw_core* core_ = nullptr;
    pw_core_events events_{};
    spa_hook hook_{};
    int answered_ = -1;
    bool isLost_ = false;
};

/// A stream with its link. A subclass stops it with `close` before its own members go.
class VideoStream {
public:
    VideoStream(const VideoStream&) = delete;
    VideoStream& operator=(const VideoStream&) = delete;

protected:
    VideoStream() = default;
    virtual ~VideoStream() = default;

    /// Takes over the properties. Returns whether there is a daemon.
    bool connect(pw_properties* properties, pw_direction direction, int flags, std::span<const spa_pod*> formats);
    void close();
    bool isBroken();

    // Called under the link's lock.
    virtual void onFormat(const spa_pod& format) = 0;
    virtual void onStreaming() {}
    virtual void onProcess() = 0;

    Link link_;
    pw_stream* stream_ = nullptr;

private:
    pw_stream_events events_{};
    spa_hook hook_{};
    bool hasFailed_ = false;
};

/// Memory in which parameters are built.
class Pods {
public:
    Pods() { spa_pod_builder_init(&builder, bytes_.data(), bytes_.size()); }

    spa_pod_builder builder{};

private:
    std::vector<char> bytes_ = std::vector<char>(1 << 16);
};

/// The modes of a format that Mien can read. Of a range of sizes, the usual ones.
std::vector<CameraMode> modesIn(const spa_pod& format);
/// With `isRateFixed` unset, any rate will do, and the mode's is preferred.
const spa_pod* formatOf(const CameraMode& mode, bool isRateFixed, Pods& pods);

std::vector<PipeWireNode> listNodes();
std::unique_ptr<PipeWireReader> read(const PipeWireNode& node, std::span<const CameraMode> modes);
std::unique_ptr<PipeWireWriter> offer(const std::string& description, const CameraMode& mode);

} // namespace mien::pipewire
