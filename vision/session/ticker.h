#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

namespace mien {

/// Calls `tick` on a thread of its own, at once and then after each pause, until the thread is destroyed.
[[nodiscard]] inline std::jthread startTicker(std::chrono::milliseconds pause, std::function<void()> tick) {
    return std::jthread([pause, tick = std::move(tick)](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any never;
        for (std::unique_lock lock(mutex); !stop.stop_requested();) {
            tick();
            never.wait_for(lock, stop, pause, [] { return false; });
        }
    });
}

} // namespace mien
