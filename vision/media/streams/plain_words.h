#pragma once

#include <string>

namespace mien {

/// Whether a piece of an address, such as "h264Preview_01_main", is plainly no secret. It must consist of camera
/// makers' usual words, place words, words of the camera's `name`, and small numbers.
bool isPlainText(const std::string& text, const std::string& name);

} // namespace mien
