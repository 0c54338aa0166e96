#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace mien {

/// Keeps a listener subscribed. Destroying it waits for a running call, and no call follows.
using Subscription = std::shared_ptr<const void>;

/// A list of callbacks, called one at a time. Thread-safe, but a callback must not use the list: that would deadlock.
class Listeners {
public:
    /// Also calls the listener once, immediately. This object must outlive the subscription.
    [[nodiscard]] Subscription add(std::function<void()> listener) {
        const std::lock_guard lock(mutex_);
        listener();
        const auto place = listeners_.insert(listeners_.end(), std::move(listener));
        return {&*place, [this, place](const void*) {
                    const std::lock_guard removing(mutex_);
                    listeners_.erase(place);
                }};
    }

    void callAll() {
        const std::lock_guard lock(mutex_);
        for (const std::function<void()>& listener : listeners_)
            listener();
    }

private:
    std::mutex mutex_;
    std::list<std::function<void()>> listeners_;
};

} // namespace mien
