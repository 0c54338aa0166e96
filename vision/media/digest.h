#pragma once

#include "vision/base/progress.h"

#include <istream>

namespace mien {

/// The MurmurHash3 of all that the stream gives, in hexadecimal. It is quick, and no proof against forgery.
std::string digestOf(std::istream& stream, const Progress& progress = {});

/// Throws Error if it can't be read.
std::string digestOfFile(const std::string& address, const Progress& progress = {});

} // namespace mien
