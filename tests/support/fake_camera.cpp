#undef _FORTIFY_SOURCE // its inline wrappers would clash with the replacements below

#include "tests/support/fake_camera.h"

#include "tests/support/camera_formats.h"

#include <opencv2/imgproc.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdarg>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace mien::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr __u32 bufferBytes = 8 << 20;
constexpr __u32 bufferCount = 4;

struct Device {
    FakeCamera camera;
    FakeCamera::Mode mode;
    bool isUnplugged = false;
    bool isStalled = false;
    int owner = -1; ///< the handle that has the buffers
    bool isStreaming = false;
    std::deque<__u32> queued = {};
    Clock::time_point due = {};
    int frames = 0;
    bool offersOutput = true; ///< as in v4l2loopback 0.12, only closing a writer that started streaming restores it
    int written = -1;         ///< a loopback device's second handle on the memory file that is written to

    bool hasFrame() const { return isStreaming && !isStalled && !queued.empty() && Clock::now() >= due; }

    /// Returns 0 or an errno.
    int control(int handle, unsigned long request, void* argument) {
        if (isUnplugged)
            return ENODEV;
        const bool isTaken = camera.isBusy || (owner >= 0 && owner != handle);
        switch (request) {
        case VIDIOC_QUERYCAP:
            return describe(*static_cast<v4l2_capability*>(argument));
        case VIDIOC_ENUM_FMT:
        case VIDIOC_ENUM_FRAMESIZES:
        case VIDIOC_ENUM_FRAMEINTERVALS:
            return enumerate(request, argument);
        case VIDIOC_S_FMT:
            if (isTaken)
                return EBUSY;
            if (static_cast<v4l2_format*>(argument)->type == V4L2_BUF_TYPE_VIDEO_OUTPUT)
                return startOutput(handle, static_cast<v4l2_format*>(argument)->fmt.pix);
            choose(static_cast<v4l2_format*>(argument)->fmt.pix);
            [[fallthrough]];
        case VIDIOC_G_FMT:
            return describe(static_cast<v4l2_format*>(argument)->fmt.pix);
        case VIDIOC_S_PARM:
        case VIDIOC_G_PARM:
            static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, mode.fps};
            return 0;
        default:
            return isTaken ? EBUSY : stream(handle, request, argument);
        }
    }

    int describe(v4l2_capability& about) const {
        about = {};
        camera.name.copy(reinterpret_cast<char*>(about.card), sizeof about.card - 1);
        camera.bus.copy(reinterpret_cast<char*>(about.bus_info), sizeof about.bus_info - 1);
        about.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS;
        about.device_caps = V4L2_CAP_STREAMING | (camera.needsLibcamera ? V4L2_CAP_IO_MC : 0) |
                            (camera.isMetadataNode ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE);
        if (camera.isLoopback)
            std::string_view("v4l2 loopback").copy(reinterpret_cast<char*>(about.driver), sizeof about.driver - 1);
        if (camera.isLoopback && !camera.isBusy && owner < 0)
            about.device_caps = V4L2_CAP_READWRITE | (offersOutput ? V4L2_CAP_VIDEO_OUTPUT : 0);
        return 0;
    }

    /// A program that still shows the device holds it in its last format.
    int startOutput(int handle, v4l2_pix_format& format) {
        if (!camera.isLoopback)
            return EINVAL;
        if (written < 0)
            mode = {format.pixelformat, cv::Size_<__u32>(format.width, format.height), 30};
        else
            close(written);
        format.width = mode.size.width;
        format.height = mode.size.height;
        owner = handle;
        offersOutput = false;
        written = dup(handle);
        return ftruncate(handle, 0) == 0 ? 0 : EIO;
    }

    int describe(v4l2_pix_format& format) const {
        format = {};
        format.width = mode.size.width;
        format.height = mode.size.height;
        format.pixelformat = mode.format;
        format.bytesperline = bytesPerLineOf(mode);
        format.sizeimage = bufferBytes;
        return 0;
    }

    /// Like a real driver, it substitutes a mode of its own and doesn't fail.
    void choose(const v4l2_pix_format& wanted) {
        mode = camera.modes.front();
        int bestFit = 0;
        for (const FakeCamera::Mode& offered : camera.modes) {
            const bool sizeFits =
                offered.size == cv::Size(static_cast<int>(wanted.width), static_cast<int>(wanted.height));
            const int fit = offered.format != wanted.pixelformat || offered.isRefused ? 0 : sizeFits ? 2 : 1;
            if (fit > bestFit)
                std::tie(mode, bestFit) = std::pair(offered, fit);
        }
    }

    int enumerate(unsigned long request, void* argument) const {
        auto* format = static_cast<v4l2_fmtdesc*>(argument);
        auto* size = static_cast<v4l2_frmsizeenum*>(argument);
        auto* interval = static_cast<v4l2_frmivalenum*>(argument);
        __u32 skip = format->index; // the first member of all three
        __u32 previousFormat = 0;
        for (const FakeCamera::Mode& offered : camera.modes) {
            if (request == VIDIOC_ENUM_FMT && std::exchange(previousFormat, offered.format) != offered.format &&
                skip-- == 0) {
                format->pixelformat = offered.format;
                return 0;
            }
            if (request == VIDIOC_ENUM_FRAMESIZES && offered.format == size->pixel_format && skip-- == 0) {
                size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
                size->discrete = {static_cast<__u32>(offered.size.width), static_cast<__u32>(offered.size.height)};
                return 0;
            }
            if (request == VIDIOC_ENUM_FRAMEINTERVALS && offered.format == interval->pixel_format &&
                offered.size.width == static_cast<int>(interval->width) && skip-- == 0) {
                interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
                interval->discrete = {1, offered.fps};
                return 0;
            }
        }
        return EINVAL;
    }

    int stream(int handle, unsigned long request, void* argument) {
        auto* buffer = static_cast<v4l2_buffer*>(argument);
        switch (request) {
        case VIDIOC_REQBUFS: {
            __u32& count = static_cast<v4l2_requestbuffers*>(argument)->count;
            count = std::min(count, bufferCount);
            owner = count > 0 ? handle : -1;
            return 0;
        }
        case VIDIOC_QUERYBUF:
            buffer->length = bufferBytes;
            buffer->m.offset = buffer->index * bufferBytes;
            return 0;
        case VIDIOC_QBUF:
            queued.push_back(buffer->index);
            return 0;
        case VIDIOC_DQBUF:
            return hasFrame() ? deliver(handle, *buffer) : isStreaming ? EAGAIN : EINVAL;
        case VIDIOC_STREAMOFF:
            queued.clear();
            [[fallthrough]];
        case VIDIOC_STREAMON:
            isStreaming = request == VIDIOC_STREAMON;
            return 0;
        default:
            return ENOTTY;
        }
    }

    int deliver(int handle, v4l2_buffer& buffer) {
        due = std::max(due + std::chrono::microseconds(1s) / mode.fps, Clock::now());
        std::vector<unsigned char> bytes;
        if (camera.picture)
            bytes = frameOf(camera.picture(frames), mode);
        if (camera.rewrite)
            camera.rewrite(frames, bytes);
        buffer.index = queued.front();
        buffer.length = bufferBytes;
        buffer.bytesused = bytes.size();
        buffer.sequence = frames++;
        queued.pop_front();
        return pwrite(handle, bytes.data(), bytes.size(), off_t{buffer.index} * bufferBytes) < 0 ? EIO : 0;
    }
};

struct Machine {
    std::recursive_mutex mutex;
    std::map<int, std::shared_ptr<Device>> plugged;
    std::map<int, std::shared_ptr<Device>> handles;
};

/// Never destroyed: an abandoned reader may still be waiting on a stalled device at exit.
Machine& machine() {
    static auto* const shared = new Machine;
    return *shared;
}

std::shared_ptr<Device> deviceOf(int handle) {
    const std::lock_guard lock(machine().mutex);
    const auto found = machine().handles.find(handle);
    return found == machine().handles.end() ? nullptr : found->second;
}

template <typename Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int failWith(int error) {
    errno = error;
    return error == 0 ? 0 : -1;
}

int openPath(const char* path, int flags, mode_t permissions) {
    const std::string_view prefix = "/dev/video";
    if (!std::string_view(path).starts_with(prefix))
        return openat(AT_FDCWD, path, flags, permissions);
    const std::lock_guard lock(machine().mutex);
    const auto found = machine().plugged.find(static_cast<int>(std::strtol(path + prefix.size(), nullptr, 10)));
    if (found == machine().plugged.end() || found->second->camera.isForbidden)
        return failWith(found == machine().plugged.end() ? ENOENT : EACCES);
    // A memory file, so that the caller's own mmap of the buffers just works.
    const int handle = memfd_create("camera", MFD_CLOEXEC);
    machine().handles[handle] = found->second;
    return ftruncate(handle, off_t{bufferCount} * bufferBytes) == 0 ? handle : -1;
}

/// Returns the events that poll would report.
short waitOn(const Device& device, Clock::duration timeout) {
    for (const auto end = Clock::now() + timeout; Clock::now() < end;) {
        std::unique_lock lock(machine().mutex);
        if (device.isUnplugged || device.hasFrame())
            return device.isUnplugged ? POLLERR | POLLHUP : POLLIN;
        const Clock::time_point wake = std::max(device.due, Clock::now() + 1ms);
        lock.unlock();
        std::this_thread::sleep_until(wake);
    }
    return 0;
}

} // namespace

void plugIn(int number, FakeCamera camera) {
    const std::lock_guard lock(machine().mutex);
    const FakeCamera::Mode first = camera.modes.front();
    machine().plugged[number] = std::make_shared<Device>(Device{std::move(camera), first});
}

void unplug(int number) {
    const std::lock_guard lock(machine().mutex);
    machine().plugged.at(number)->isUnplugged = true;
    machine().plugged.erase(number);
}

void unplugAll() {
    const std::lock_guard lock(machine().mutex);
    while (!machine().plugged.empty())
        unplug(machine().plugged.begin()->first);
}

void setStalled(int number, bool stalled) {
    const std::lock_guard lock(machine().mutex);
    machine().plugged.at(number)->isStalled = stalled;
}

std::vector<cv::Mat> picturesSentTo(int number) {
    const std::lock_guard lock(machine().mutex);
    const Device& device = *machine().plugged.at(number);
    std::vector<cv::Mat> pictures;
    cv::Mat planes(device.mode.size.height * 3 / 2, device.mode.size.width, CV_8U);
    const auto bytes = static_cast<ssize_t>(planes.total());
    while (device.mode.format == V4L2_PIX_FMT_YUV420 &&
           pread(device.written, planes.data, bytes, bytes * std::ssize(pictures)) == bytes)
        cv::cvtColor(planes, pictures.emplace_back(), cv::COLOR_YUV2BGR_I420);
    return pictures;
}

FakeCamera::Mode streamingMode(int number) {
    const std::lock_guard lock(machine().mutex);
    const Device& device = *machine().plugged.at(number);
    return device.isStreaming ? device.mode : FakeCamera::Mode{};
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones
extern "C" {

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t permissions = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openPath(path, flags, permissions);
}

int close(int handle) {
    static const auto real = original<int(int)>("close");
    if (const std::shared_ptr<Device> device = deviceOf(handle)) {
        const std::lock_guard lock(machine().mutex);
        machine().handles.erase(handle);
        if (device->owner == handle) {
            device->offersOutput = device->isStreaming;
            device->stream(handle, VIDIOC_STREAMOFF, nullptr);
            device->owner = -1;
        }
    }
    return real(handle);
}

int ioctl(int handle, unsigned long request, ...) noexcept {
    static const auto real = original<int(int, unsigned long, ...)>("ioctl");
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    const std::shared_ptr<Device> device = deviceOf(handle);
    if (!device)
        return real(handle, request, argument);
    const std::lock_guard lock(machine().mutex);
    return failWith(device->control(handle, request, argument));
}

int poll(pollfd* entries, nfds_t count, int milliseconds) {
    static const auto real = original<int(pollfd*, nfds_t, int)>("poll");
    const std::shared_ptr<Device> device = count == 1 ? deviceOf(entries->fd) : nullptr;
    if (!device)
        return real(entries, count, milliseconds);
    entries->revents = waitOn(*device, milliseconds < 0 ? 1h : milliseconds * 1ms);
    return entries->revents != 0 ? 1 : 0;
}

int select(int limit, fd_set* reading, fd_set* writing, fd_set* failing, timeval* timeout) {
    static const auto real = original<int(int, fd_set*, fd_set*, fd_set*, timeval*)>("select");
    const std::shared_ptr<Device> device = reading && timeout ? deviceOf(limit - 1) : nullptr;
    if (!device)
        return real(limit, reading, writing, failing, timeout);
    return waitOn(*device, timeout->tv_sec * 1s + timeout->tv_usec * 1us) != 0 ? 1 : 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace mien::test
