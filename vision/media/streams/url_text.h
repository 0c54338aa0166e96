#pragma once

#include <string>

namespace mien {

std::string percentEncoded(const std::string& text);
std::string percentDecoded(const std::string& text);

/// Changes only ASCII letters, whatever the locale.
std::string inLowerCase(std::string text);

} // namespace mien
