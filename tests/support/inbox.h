#pragma once

#include <mutex>
#include <vector>

namespace mien::test {

/// Collects what other threads deliver.
template <typename Item>
class Inbox {
public:
    /// The handler must not outlive this.
    auto handler() {
        return [this](const Item& item) {
            const std::lock_guard lock(mutex_);
            items_.push_back(item);
        };
    }

    std::vector<Item> all() const {
        const std::lock_guard lock(mutex_);
        return items_;
    }

    std::size_t size() const { return all().size(); }
    Item last() const {
        const std::lock_guard lock(mutex_);
        return items_.at(items_.size() - 1);
    }

private:
    mutable std::mutex mutex_;
    std::vector<Item> items_;
};

} // namespace mien::test
