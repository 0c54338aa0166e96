#pragma once

#include <string>

namespace mien {

enum class TimeFormat {
    SecondsIntoFile,
    Calendar, ///< times are seconds since 1970, written in ISO 8601 with the local offset
};

/// Excel reads UTF-8 only after a byte-order mark, while some scripts trip over one. So it is there only if needed.
std::string visitCsvHeader(bool hasNonAsciiNames);

bool isAscii(const std::string& text);

/// A name that a spreadsheet would run as a formula gets an apostrophe before it.
std::string visitCsvRow(const std::string& name, double arrived, double left, TimeFormat format);

} // namespace mien
