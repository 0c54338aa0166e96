#include "vision/pipeline/pace.h"

#include "vision/media/video/sound_playback.h"

namespace mien {

using namespace std::chrono_literals;

void Pace::follow(const Manner& manner, double seconds) {
    if (std::exchange(manner_, manner) != manner)
        restart(seconds);
}

void Pace::restart(double seconds) {
    sound_ = {};
    const Clock::time_point now = Clock::now();
    origin_ += now - dueTime(seconds);
    lastDue_ = {};
    isSounding_ = manner_.playsSound && !manner_.isPaused;
    if (!isSounding_)
        return;
    sound_ = std::jthread([this, seconds, now, speed = manner_.speed](const std::stop_token& stop) {
        try {
            playSound(file_, seconds, now, stop, speed);
        } catch (const std::exception& exception) {
            soundFailed_(Error::from(exception));
        }
        isSounding_ = false;
    });
}

Clock::time_point Pace::dueTime(double seconds) const {
    return origin_ + std::chrono::duration_cast<Clock::duration>(seconds / manner_.speed * 1s);
}

bool Pace::admits(double seconds) {
    const Clock::time_point now = Clock::now();
    const Clock::duration late = now - dueTime(seconds);
    const bool isFast = manner_.speed > 1;
    const bool keepsTime = isFast || isSounding_;
    // After a hitch it goes on from here; it doesn't race to catch up.
    if (late > (keepsTime ? 600ms : 100ms))
        restart(seconds);
    else if (keepsTime && now - lastShown_ < 250ms && (late > 50ms || (isFast && dueTime(seconds) - lastDue_ < 24ms)))
        return false;
    lastShown_ = now;
    lastDue_ = dueTime(seconds);
    return true;
}

} // namespace mien
