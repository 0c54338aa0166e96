#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace mien {

/// Keeps a listener in its list. Destroying it waits for a call that is under way, and no other call follows.
using Subscription = std::shared_ptr<const void>;

/// Functions to be called, one call at a time. Any thread may use it, but a listener must not.
class Listeners {
public:
    /// Also calls the listener once, at once.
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
