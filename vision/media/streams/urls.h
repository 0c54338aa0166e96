#pragma once

#include <string>

namespace mien {

bool isUrl(const std::string& address);

/// The address without a URL's user name and password, and with only what is plainly no secret of its path and query.
std::string withoutPassword(const std::string& address);

} // namespace mien
