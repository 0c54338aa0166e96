#pragma once

#include "vision/base/clock.h"

#include <functional>
#include <thread>

namespace mien {

/// Calls `tick` on a thread of its own, at once and then after each pause, until the thread is destroyed.
[[nodiscard]] inline std::jthread startTicker(std::chrono::milliseconds pause,
                                              std::function<void(const std::stop_token&)> tick) {
    return std::jthread([pause, tick = std::move(tick)](const std::stop_token& stop) {
        for (; !stop.stop_requested(); sleepUntil(Clock::now() + pause, stop))
            tick(stop);
    });
}

} // namespace mien
