#pragma once

#include <string>
#include <vector>

namespace mien {

/// Sends the messages of FFmpeg, OpenCV and SQLite to the log. Call it once, before any of them is used.
void captureLibraryMessages();

/// The libraries' versions, the CPU's kernels and the cameras' modes, a line each. Queries the cameras' drivers.
std::vector<std::string> describeSystem();

} // namespace mien
