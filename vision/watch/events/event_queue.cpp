#include "vision/watch/events/event_queue.h"

#include "vision/base/limits.h"

#include <utility>

namespace mien {

void EventQueue::waitForRoom(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return waiting_.size() < limits::waitingEvents; });
}

void EventQueue::push(WatchEvent event) {
    const std::lock_guard lock(mutex_);
    if (waiting_.size() >= limits::waitingEvents) {
        waiting_.pop_front();
        if (missed_++ == 0)
            emitWarning(Error("%1 events are waiting for %2, so the oldest are being dropped.",
                              {std::to_string(limits::waitingEvents), recipient_}));
    }
    waiting_.push_back(std::move(event));
    changed_.notify_all();
}

std::optional<WatchEvent> EventQueue::next(const std::stop_token& stop, std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (!inFlight_ && changed_.wait_for(lock, stop, patience, [this] { return !waiting_.empty(); })) {
        inFlight_ = std::move(waiting_.front());
        waiting_.pop_front();
        changed_.notify_all();
    }
    std::optional<WatchEvent> event = inFlight_;
    lock.unlock();
    if (!event || event->forget(wasErased_))
        return event;
    delivered();
    return std::nullopt;
}

void EventQueue::delivered() {
    const std::lock_guard lock(mutex_);
    inFlight_.reset();
    if (waiting_.empty())
        warnOfMissed();
    changed_.notify_all();
}

void EventQueue::waitUntilEmpty(std::chrono::steady_clock::time_point deadline, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, stop, deadline, [this] { return waiting_.empty() && !inFlight_; });
}

void EventQueue::close() {
    const std::lock_guard lock(mutex_);
    missed_ += waiting_.size() + (inFlight_ ? 1 : 0);
    warnOfMissed();
    warn_ = nullptr;
}

void EventQueue::warn(const Error& warning) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(lastWarning_, warning.what()) != warning.what())
        emitWarning(warning);
}

bool EventQueue::clearWarning() {
    const std::lock_guard lock(mutex_);
    return !std::exchange(lastWarning_, {}).empty();
}

void EventQueue::emitWarning(const Error& warning) const {
    if (warn_)
        warn_(warning);
}

void EventQueue::warnOfMissed() {
    if (const std::size_t missed = std::exchange(missed_, 0); missed > 0)
        emitWarning(Error("Events that never reached %1: %2.", {recipient_, std::to_string(missed)}));
}

Recipient recipientOf(std::string name, std::function<void(const WatchEvent&, const std::stop_token&)> deliver) {
    return {std::move(name), [deliver = std::move(deliver)](EventQueue& queue, const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                    const std::optional<WatchEvent> event = queue.next(stop, std::chrono::hours(1));
                    if (!event)
                        continue;
                    try {
                        deliver(*event, stop);
                        queue.clearWarning();
                    } catch (const Error& error) {
                        queue.warn(error);
                    }
                    if (!stop.stop_requested())
                        queue.delivered();
                }
            }};
}

} // namespace mien
