#pragma once

#include "vision/media/live_source.h"

namespace mien {

/// Connects to the named host and no other. Gives up when the host falls silent, or as soon as `stop` is requested. A
/// file is played once, at its own speed, and a camera's snapshot URL is polled.
Connection connectToStream(const std::string& address, const std::stop_token& stop);

} // namespace mien
