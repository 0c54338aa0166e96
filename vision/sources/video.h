#pragma once

#include "vision/sources/live_source.h"

// Files and streams are read with FFmpeg's own libraries. Through OpenCV a stream that is opening can't be
// interrupted and blocks every other open, and nothing tells a file's end from its damage.
namespace mien {

/// Frames come upright, with square pixels and their true times. A file that is cut short gives what it has, and
/// then `read` throws. Throws Error, naming the file.
std::unique_ptr<Source> openVideo(const std::string& file);

/// Gives up after five silent seconds, or as soon as `stop` is requested.
Connection connectToStream(const std::string& url, const std::stop_token& stop);

} // namespace mien
