#pragma once

#include "vision/base/clock.h"

#include <string>

namespace mien {

/// Plays a video's main sound track through PulseAudio or PipeWire, in step with a picture that was at `fromSeconds` at
/// the time `started`. Returns at the end, soon after `stop`, or at once if the file has no sound. Throws Error.
void playSound(const std::string& file, double fromSeconds, Clock::time_point started, const std::stop_token& stop);

} // namespace mien
