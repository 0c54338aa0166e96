#pragma once

#include "vision/media/live_source.h"

namespace mien {

/// Two public-domain portraits drifting about a 1280x720 picture, 30 times a second.
Connection connectToDemo(const std::stop_token& stop);

} // namespace mien
