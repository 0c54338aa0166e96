#include "vision/watch/events/event_hub.h"

#include "vision/base/log.h"

namespace mien {

using namespace std::chrono_literals;

namespace {

/// It has a connection of its own, since a recipient may outlive the program's, and must not wait behind that.
EventQueue::WasErased erasuresIn(const std::filesystem::path& gallery) {
    return [gallery, known = std::optional<FileStamp>(), removed = GalleryState()](PersonId person) mutable {
        try {
            // A file that can't be read is not tried again until it changes, or each event would wait for it.
            if (const FileStamp stamp = stampOf(gallery); !gallery.empty() && std::exchange(known, stamp) != stamp)
                removed = GalleryState::ofErased(Gallery(gallery, Access::Read, {.patience = {2s}}));
        } catch (const Error& error) {
            logEvent("events", error.pattern());
        }
        return removed.find(person) != nullptr;
    };
}

} // namespace

EventHub::EventHub(const std::vector<Recipient>& recipients, const EventQueue::Warn& warn,
                   const std::filesystem::path& gallery, std::optional<std::stop_token> patientUntil)
    : patientUntil_(std::move(patientUntil)) {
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
        lines_.push_back({queue, recipient.canBeWaitedFor, std::move(ended), std::jthread(std::move(serve))});
    }
}

EventHub::~EventHub() {
    post(announcer_.endAll());
    for (const Line& line : lines_)
        if (patientUntil_ && line.canBeWaitedFor)
            line.queue->waitUntilEmpty(Clock::now() + 24h, *patientUntil_);
    const Clock::time_point deadline = Clock::now() + 5s;
    for (const Line& line : lines_)
        line.queue->waitUntilEmpty(deadline, {});
    for (Line& line : lines_)
        line.thread.request_stop();
    for (Line& line : lines_) {
        // Connecting to a host that doesn't answer can't be interrupted.
        if (line.ended.wait_for(2s) != std::future_status::ready)
            line.thread.detach();
        line.queue->close();
    }
}

void EventHub::tell(const VisitUpdate& update) {
    const std::lock_guard lock(mutex_);
    post(announcer_.follow(update));
}

void EventHub::post(const std::vector<WatchEvent>& events) {
    for (const WatchEvent& event : events) {
        for (const Line& line : lines_) {
            if (patientUntil_ && line.canBeWaitedFor)
                line.queue->waitForRoom(*patientUntil_);
            line.queue->push(event);
        }
    }
}

} // namespace mien
