#pragma once

#include "vision/base/error.h"
#include "vision/watch/events/event.h"

#include <condition_variable>
#include <deque>

namespace mien {

/// The events that wait for one recipient. A full queue drops the oldest, with a warning. Any thread may use it.
class EventQueue {
public:
    /// Called on any thread. It must not use the queue.
    using Warn = std::function<void(const Error&)>;

    /// Called on the recipient's thread for each person in an event. It must own all that it uses.
    using WasErased = std::function<bool(std::int64_t)>;

    EventQueue(std::string recipient, Warn warn, WasErased wasErased)
        : recipient_(std::move(recipient)), wasErased_(std::move(wasErased)), warn_(std::move(warn)) {}

    const WasErased& wasErased() const { return wasErased_; }

    void waitForRoom(const std::stop_token& stop);
    void push(WatchEvent event);

    /// The oldest event, again and again until `delivered`, without erased people's names. Empty after `patience`.
    std::optional<WatchEvent> next(const std::stop_token& stop, std::chrono::milliseconds patience);
    void delivered();

    void waitUntilEmpty(std::chrono::steady_clock::time_point deadline, const std::stop_token& stop);
    /// Warns of how many events were never delivered. No warning follows.
    void close();

    /// Skips a repeat of the last warning.
    void warn(const Error& warning);
    /// Lets the last warning be repeated. Returns whether there was one.
    bool clearWarning();

private:
    void emitWarning(const Error& warning) const;
    void warnOfMissed();

    const std::string recipient_;
    const WasErased wasErased_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    Warn warn_;
    std::string lastWarning_;
    std::deque<WatchEvent> waiting_;
    std::optional<WatchEvent> inFlight_;
    std::size_t missed_ = 0;
};

struct Recipient {
    std::string name;
    /// Delivers from the queue until stopped. It must own all that it uses, since its thread may be detached.
    std::function<void(EventQueue&, const std::stop_token&)> serve;
    /// Whether each event is dealt with in a bounded time, so that files can wait for it.
    bool canBeWaitedFor = true;
    bool takesRecounts = false;
};

/// A recipient that takes one event at a time. An Error from `deliver` becomes a warning.
Recipient recipientOf(std::string name, std::function<void(const WatchEvent&, const std::stop_token&)> deliver);

} // namespace mien
