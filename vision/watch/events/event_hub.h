#pragma once

#include "vision/watch/events/announcer.h"
#include "vision/watch/events/event_queue.h"

#include <future>

namespace mien {

/// Sends the cameras' events to recipients. Each has its own queue and thread, so none blocks a camera or the others.
class EventHub {
public:
    /// Queued events lose the names of people who are erased from `gallery`. With `blocksUntil`, which is for files, a
    /// full queue blocks instead of dropping events, until that stop is requested.
    EventHub(const std::vector<Recipient>& recipients, const EventQueue::Warn& warn,
             const std::filesystem::path& gallery = {}, std::optional<std::stop_token> blocksUntil = {});

    /// Sends a `Left` event for each open arrival, and gives the recipients five seconds to catch up.
    ~EventHub();

    /// Any thread may call it.
    void tell(const VisitUpdate& update);

private:
    struct Delivery {
        std::shared_ptr<EventQueue> queue;
        bool canBeWaitedFor;
        bool takesRecounts;
        std::future<void> ended;
        std::jthread thread;
    };

    void post(const std::vector<WatchEvent>& events);

    std::optional<std::stop_token> blocksUntil_;
    std::mutex mutex_;
    Announcer announcer_;
    std::vector<Delivery> deliveries_;
};

} // namespace mien
