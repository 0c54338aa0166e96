#include "vision/media/pipewire_plugin/link.h"

#include <mutex>

namespace mien::pipewire {
namespace {

/// Never destroyed: libpipewire can hang in destroying a context whose own thread has only just started.
struct Client {
    Client() {
        pw_init(nullptr, nullptr);
        loop = pw_thread_loop_new("mien-pipewire", nullptr);
        if (!loop)
            throw std::bad_alloc();
        // Without D-Bus, which only serves to ask for real-time priority.
        context = pw_context_new(pw_thread_loop_get_loop(loop), pw_properties_new("support.dbus", "false", nullptr), 0);
        pw_thread_loop_start(loop);
    }

    pw_thread_loop* loop = nullptr;
    pw_context* context = nullptr;
};

const Client& client() {
    static const Client shared;
    return shared;
}

} // namespace

Link::Link() : loop_(client().loop) {
    const std::lock_guard guard(*this);
    if (client().context)
        core_ = pw_context_connect(client().context, pw_properties_new(PW_KEY_APP_NAME, "Mien", nullptr), 0);
    if (!core_)
        return;
    events_.version = PW_VERSION_CORE_EVENTS;
    events_.done = [](void* self, std::uint32_t id, int sequence) {
        if (id == PW_ID_CORE)
            static_cast<Link*>(self)->answered_ = sequence;
        static_cast<Link*>(self)->wake();
    };
    events_.error = [](void* self, std::uint32_t id, int /*sequence*/, int cause, const char* /*message*/) {
        if (id == PW_ID_CORE && cause == -EPIPE)
            static_cast<Link*>(self)->isLost_ = true;
        static_cast<Link*>(self)->wake();
    };
    pw_core_add_listener(core_, &hook_, &events_, this);
}

Link::~Link() {
    const std::lock_guard guard(*this);
    if (core_)
        pw_core_disconnect(core_);
}

bool Link::sync() {
    const int sequence = isLost() ? 0 : pw_core_sync(core_, PW_ID_CORE, 0);
    return waitFor(std::chrono::seconds(2), [&] { return answered_ == sequence; });
}

bool Link::waitFor(std::chrono::milliseconds patience, const std::function<bool()>& isDone) {
    timespec deadline{};
    pw_thread_loop_get_time(loop_, &deadline, std::chrono::nanoseconds(patience).count());
    while (!isLost() && !isDone() && pw_thread_loop_timed_wait_full(loop_, &deadline) == 0) {
    }
    return isDone();
}

bool VideoStream::connect(pw_properties* properties, pw_direction direction, int flags,
                          std::span<const spa_pod*> formats) {
    const std::lock_guard lock(link_);
    if (link_.isLost()) {
        pw_properties_free(properties);
        return false;
    }
    pw_properties_set(properties, PW_KEY_MEDIA_TYPE, "Video");
    pw_properties_set(properties, PW_KEY_MEDIA_ROLE, "Camera");
    stream_ = pw_stream_new(link_.core(), "Mien", properties);
    if (!stream_)
        return false;
    events_.version = PW_VERSION_STREAM_EVENTS;
    events_.state_changed = [](void* data, pw_stream_state /*old*/, pw_stream_state state, const char* /*error*/) {
        auto& self = *static_cast<VideoStream*>(data);
        self.hasFailed_ = self.hasFailed_ || state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED;
        if (state == PW_STREAM_STATE_STREAMING)
            self.onStreaming();
        self.link_.wake();
    };
    events_.param_changed = [](void* self, std::uint32_t id, const spa_pod* param) {
        if (id == SPA_PARAM_Format && param)
            static_cast<VideoStream*>(self)->onFormat(*param);
    };
    events_.process = [](void* self) { static_cast<VideoStream*>(self)->onProcess(); };
    pw_stream_add_listener(stream_, &hook_, &events_, this);
    return pw_stream_connect(stream_, direction, PW_ID_ANY,
                             static_cast<pw_stream_flags>(flags | PW_STREAM_FLAG_MAP_BUFFERS), formats.data(),
                             formats.size()) >= 0;
}

void VideoStream::close() {
    const std::lock_guard lock(link_);
    if (stream_)
        pw_stream_destroy(stream_);
    stream_ = nullptr;
}

bool VideoStream::isBroken() {
    const std::lock_guard lock(link_);
    return hasFailed_ || link_.isLost();
}

} // namespace mien::pipewire

extern "C" const mien::PipeWireIo mienPipeWireIo{[] { return mien::pipewire::Link().core() != nullptr; },
                                                 mien::pipewire::listNodes, mien::pipewire::read,
                                                 mien::pipewire::offer};
