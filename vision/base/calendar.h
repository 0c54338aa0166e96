#pragma once

#include <string>

// Times are seconds since 1970, and days are those of the computer's time zone.
namespace mien {

/// It has 23 or 25 hours when the clocks change, and needn't begin at 0:00.
struct Day {
    std::string date; ///< such as "2026-03-29"
    double from = 0;
    double to = 0; ///< when the next one begins
};

Day dayAround(double seconds);

/// Throws Error unless the date is written like a `Day`'s.
Day dayOf(const std::string& date);

/// ISO 8601 to the second, with the offset.
std::string calendarText(double seconds);

} // namespace mien
