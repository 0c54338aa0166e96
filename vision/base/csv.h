#pragma once

#include <string>

namespace mien {

/// Quotes a field as needed. Text that a spreadsheet would run as a formula is prefixed with an apostrophe.
std::string csvText(const std::string& text);

std::string csvNumber(double value, int places);

/// Starts with a byte-order mark only for non-ASCII text: Excel needs the mark for UTF-8, but some scripts fail on it.
std::string csvHeader(std::string_view columns, bool hasNonAsciiText);

bool isAscii(const std::string& text);

} // namespace mien
