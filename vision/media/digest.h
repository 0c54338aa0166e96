#pragma once

#include "vision/base/progress.h"

#include <span>

namespace mien {

/// The MurmurHash3 of the bytes, in hexadecimal. It is fast, but not cryptographic.
std::string digestOf(std::span<const unsigned char> bytes);

/// The same hash of a file or of standard input. Throws Error if reading fails, or Cancelled.
std::string digestOfFile(const std::string& address, const Progress& progress = {});

} // namespace mien
