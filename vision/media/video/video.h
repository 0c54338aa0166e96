#pragma once

#include "vision/media/source.h"

// Files and streams are read with FFmpeg's own libraries. Through OpenCV a stream that is opening can't be
// interrupted and blocks every other open, and nothing tells a file's end from its damage.
namespace mien {

/// Frames come as a player shows them, with their true times. A file that is cut short or damaged gives what it has,
/// and then `read` throws. Throws Error, naming the file.
/// With `leastGap`, frames that follow the last one by fewer seconds are skipped.
std::unique_ptr<Source> openVideo(const std::string& address, double leastGap = 0);

/// When the video was filmed, such as "2026-03-29T14:05:00" in local time. Empty if it doesn't say. Throws Error.
std::string filmingTimeOf(const std::string& address);

} // namespace mien
