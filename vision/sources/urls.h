#pragma once

#include <string>

namespace mien {

bool isUrl(const std::string& address);

/// The address without a URL's user name and password, and without the values of secret-looking parameters.
std::string withoutPassword(const std::string& address);

} // namespace mien
