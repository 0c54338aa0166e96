#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <thread>

namespace mien {

using Clock = std::chrono::steady_clock;

/// Seconds since 1970.
inline double calendarSeconds(Clock::time_point moment = Clock::now()) {
    const auto calendar = std::chrono::system_clock::now() - (Clock::now() - moment);
    return std::chrono::duration<double>(calendar.time_since_epoch()).count();
}

inline void sleepUntil(Clock::time_point time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
}

/// Calls `tick` on a thread of its own, at once and then after each pause, until the thread is destroyed.
[[nodiscard]] inline std::jthread startTicker(std::chrono::milliseconds pause,
                                              std::function<void(const std::stop_token&)> tick) {
    return std::jthread([pause, tick = std::move(tick)](const std::stop_token& stop) {
        for (; !stop.stop_requested(); sleepUntil(Clock::now() + pause, stop))
            tick(stop);
    });
}

} // namespace mien
