#include "vision/watch/events/event_hub.h"

#include "vision/base/log.h"

namespace mien {

using namespace std::chrono_literals;

namespace {

/// Opens its own connection, since a recipient may outlive the program's connection and must not wait for it.
EventQueue::WasErased erasuresIn(const std::filesystem::path& gallery) {
    return [gallery, known = std::optional<FileStamp>(), removed = GalleryState(),
            patience = 2000ms](PersonId person) mutable {
        try {
            // A file that can't be read is not tried again until it changes, or each event would wait for it.
            if (const FileStamp stamp = stampOf(gallery); !gallery.empty() && std::exchange(known, stamp) != stamp) {
                // After one wait in vain the file is probably being rewritten, which events must not wait for.
                removed = GalleryState::ofErased(
                    Gallery(gallery, Access::Read, {.patience = {std::exchange(patience, 20ms)}}));
                patience = 2s;
            }
        } catch (const Error& error) {
            logEvent("events", error.pattern());
        }
        return removed.find(person) != nullptr;
    };
}

} // namespace

EventHub::EventHub(const std::vector<Recipient>& recipients, const EventQueue::Warn& warn,
                   const std::filesystem::path& gallery, std::optional<std::stop_token> blocksUntil)
    : blocksUntil_(std::move(blocksUntil)) {
    for (const Recipient& recipient : recipients) {
        const auto queue = std::make_shared<EventQueue>(recipient.name, warn, erasuresIn(gallery));
        std::packaged_task<void(std::stop_token)> serve([queue, recipient](const std::stop_token& stop) {
            try {
                recipient.serve(*queue, stop);
            } catch (const std::exception& exception) {
                queue->warn(Error::naming(recipient.name, exception));
            }
        });
        std::future<void> ended = serve.get_future();
        deliveries_.push_back({queue, recipient.canBeWaitedFor, recipient.takesRecounts, std::move(ended),
                               std::jthread(std::move(serve))});
    }
}

EventHub::~EventHub() {
    post(announcer_.endAll());
    for (const Delivery& delivery : deliveries_)
        if (blocksUntil_ && delivery.canBeWaitedFor)
            delivery.queue->waitUntilEmpty(Clock::now() + 24h, *blocksUntil_);
    const Clock::time_point deadline = Clock::now() + 5s;
    for (const Delivery& delivery : deliveries_)
        delivery.queue->waitUntilEmpty(deadline, {});
    for (Delivery& delivery : deliveries_)
        delivery.thread.request_stop();
    for (Delivery& delivery : deliveries_) {
        // Connecting to a host that doesn't answer can't be interrupted.
        if (delivery.ended.wait_for(2s) != std::future_status::ready)
            delivery.thread.detach();
        delivery.queue->close();
    }
}

void EventHub::tell(const VisitUpdate& update) {
    const std::lock_guard lock(mutex_);
    post(announcer_.follow(update));
}

void EventHub::post(const std::vector<WatchEvent>& events) {
    for (const WatchEvent& event : events) {
        for (const Delivery& delivery : deliveries_) {
            if (event.isRecount && !delivery.takesRecounts)
                continue;
            if (blocksUntil_ && delivery.canBeWaitedFor)
                delivery.queue->waitForRoom(*blocksUntil_);
            delivery.queue->push(event);
        }
    }
}

} // namespace mien
