#pragma once

#include "vision/base/csv.h"
#include "vision/watch/visits/attendance.h"

namespace mien {

enum class TimeFormat {
    SecondsIntoFile,
    Calendar, ///< times are seconds since 1970, written in ISO 8601 with the local offset
};

constexpr std::string_view outageColumns = "camera,down,up,seconds";

/// Further columns must be asked for, since scripts count on the first four.
struct VisitLayout {
    TimeFormat times = TimeFormat::Calendar;
    bool withCamera = false;
    bool withBlinks = false;
    bool withStrangers = false; ///< their numbers
    bool withPrints = false;

    std::string header(bool hasNonAsciiNames) const;
    /// For an outage, the name column holds the camera.
    std::string row(const StoredVisit& visit) const;
};

/// Both include the header line.
std::string gapsCsv(std::span<const Period> gaps);
std::string attendanceCsv(std::span<const Attendance> days);

} // namespace mien
