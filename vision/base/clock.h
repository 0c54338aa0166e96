#pragma once

#include <chrono>
#include <condition_variable>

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

} // namespace mien
