#pragma once

#include <string>

namespace mien {

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csvText(const std::string& text);

std::string csvNumber(double value, int places);

/// Excel reads UTF-8 only after a byte-order mark, while some scripts trip over one. So it is there only if needed.
std::string csvHeader(std::string_view columns, bool hasNonAsciiText);

bool isAscii(const std::string& text);

} // namespace mien
