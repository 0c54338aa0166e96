#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

namespace mien {

/// A value that is created on first use, from any thread. If creating it throws, the next use tries again.
template <typename Value>
class OnDemand {
public:
    explicit OnDemand(std::function<Value()> make) : make_(std::move(make)) {}

    bool isMade() const { return isMade_.load(std::memory_order_acquire); }

    const Value& operator*() const {
        if (!isMade()) {
            const std::lock_guard lock(mutex_);
            if (!value_)
                value_.emplace(make_());
            isMade_.store(true, std::memory_order_release);
        }
        return *value_;
    }
    const Value* operator->() const { return &**this; }

private:
    std::function<Value()> make_;
    mutable std::mutex mutex_;
    mutable std::atomic<bool> isMade_ = false;
    mutable std::optional<Value> value_;
};

} // namespace mien
