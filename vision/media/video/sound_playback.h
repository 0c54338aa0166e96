#pragma once

#include "vision/base/clock.h"

#include <string>

namespace mien {

/// Plays a video's main sound track through PulseAudio or PipeWire, in step with a picture that was at `fromSeconds` at
/// the time `started`. Returns at the end, soon after `stop`, or at once if the file has no sound. Throws Error.
/// `speed` is from 0.25 to 4, and doesn't change the pitch.
void playSound(const std::string& file, double fromSeconds, Clock::time_point started, const std::stop_token& stop,
               double speed = 1);

} // namespace mien
