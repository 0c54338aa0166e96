#pragma once

#include <string>

namespace mien {

/// The form in which a name is stored and compared: Unicode NFC, without space around it.
/// Throws Error if it is empty, too long, not UTF-8, or has a control character.
std::string normalisedName(const std::string& name);

} // namespace mien
