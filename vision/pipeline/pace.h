#pragma once

#include "vision/base/clock.h"
#include "vision/base/error.h"

#include <atomic>
#include <functional>
#include <thread>

namespace mien {

/// Says when each frame of a playing video is due, and plays the sound in step. For one thread.
class Pace {
public:
    struct Manner {
        bool isPaused = false;
        double speed = 1;
        bool playsSound = false;

        bool operator==(const Manner&) const = default;
    };

    /// `soundFailed` is called on another thread.
    Pace(std::string file, std::function<void(const Error&)> soundFailed)
        : file_(std::move(file)), soundFailed_(std::move(soundFailed)) {}

    /// `seconds` is the time of the next frame.
    void follow(const Manner& manner, double seconds);
    /// The frame at `seconds` is due now.
    void restart(double seconds);

    Clock::time_point dueTime(double seconds) const;
    /// Whether to show a frame that is due. A slow computer shows every frame late, unless there is sound to keep up
    /// with or the video runs fast. Then it leaves frames out.
    bool admits(double seconds);

private:
    const std::string file_;
    const std::function<void(const Error&)> soundFailed_;
    Manner manner_{.isPaused = true};
    Clock::time_point origin_; ///< when the video's time 0 was, or would have been
    Clock::time_point lastShown_;
    Clock::time_point lastDue_;
    std::atomic<bool> isSounding_ = false;
    std::jthread sound_;
};

} // namespace mien
