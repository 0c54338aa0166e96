#pragma once

#include <string>

namespace mien {

bool isUrl(const std::string& address);

/// The address without a URL's user name and password, and with only what is plainly no secret of its path and query.
std::string withoutCredentials(const std::string& address);

std::string percentEncoded(const std::string& text);
std::string percentDecoded(const std::string& text);

/// Changes only ASCII letters, whatever the locale.
std::string inLowerCase(std::string text);

} // namespace mien
