#pragma once

#include "vision/watch/events/announcer.h"
#include "vision/watch/events/event_queue.h"

#include <future>

namespace mien {

/// Tells the cameras' events to recipients. Each has a queue and a thread of its own, so none holds up a camera or
/// another recipient.
class EventHub {
public:
    /// Events that are waiting lose the names of those who are erased from `gallery`. With `blocksUntil`, which is for
    /// files, it waits for recipients rather than drop events, until that is requested.
    EventHub(const std::vector<Recipient>& recipients, const EventQueue::Warn& warn,
             const std::filesystem::path& gallery = {}, std::optional<std::stop_token> blocksUntil = {});

    /// Tells the departures that are still owed, and gives the recipients five seconds to catch up.
    ~EventHub();

    /// Any thread may call it.
    void tell(const VisitUpdate& update);

private:
    struct Delivery {
        std::shared_ptr<EventQueue> queue;
        bool canBeWaitedFor;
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
