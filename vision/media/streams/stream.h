#pragma once

#include "vision/media/live_source.h"

namespace mien {

/// Connects to the named host and no other. Gives up when it falls silent, or as soon as `stop` is requested.
/// A file is played once, at its own speed, and the address of a camera's snapshot is asked again and again.
Connection connectToStream(const std::string& address, const std::stop_token& stop);

} // namespace mien
