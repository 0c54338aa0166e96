#pragma once

#include "vision/base/progress.h"

#include <span>

#include <istream>

namespace mien {

/// The MurmurHash3 of the bytes, in hexadecimal. It is quick, and no proof against forgery.
std::string digestOf(std::span<const unsigned char> bytes);

/// Throws Error if it can't be read.
std::string digestOfFile(const std::string& address, const Progress& progress = {});

} // namespace mien
