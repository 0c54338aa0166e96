#pragma once

#include <string>

// Times are seconds since 1970, and days are those of the computer's time zone.
namespace mien {

/// A day has 23 or 25 hours when the clocks change, and needn't begin at 0:00.
struct Day {
    std::string date; ///< such as "2026-03-29"
    double from = 0;
    double to = 0; ///< when the next day begins
};

Day dayAround(double seconds);

/// Throws Error unless `date` is a valid YYYY-MM-DD.
Day dayOf(const std::string& date);

/// Local time in ISO 8601, to the second, with the UTC offset.
std::string calendarText(double seconds);

} // namespace mien
