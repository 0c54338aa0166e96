#pragma once

#include "vision/visits/attendance.h"

// A name that a spreadsheet would run as a formula gets an apostrophe before it.
namespace mien {

enum class TimeFormat {
    SecondsIntoFile,
    Calendar, ///< times are seconds since 1970, written in ISO 8601 with the local offset
};

constexpr std::string_view visitColumns = "name,arrived,left,seconds";
constexpr std::string_view visitColumnsWithCamera = "name,arrived,left,seconds,camera";
constexpr std::string_view outageColumns = "camera,down,up,seconds";

/// Excel reads UTF-8 only after a byte-order mark, while some scripts trip over one. So it is there only if needed.
std::string csvHeader(std::string_view columns, bool hasNonAsciiNames);

bool isAscii(const std::string& text);

/// Also an outage's, with its camera for the name.
std::string visitCsvRow(const std::string& name, double arrived, double left, TimeFormat format);
std::string visitCsvRowWithCamera(const StoredVisit& visit);

/// With its header.
std::string attendanceCsv(std::span<const Attendance> days);

} // namespace mien
