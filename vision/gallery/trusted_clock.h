#pragma once

#include <cmath>
#include <ctime>
#include <vector>

namespace mien {

/// The time by which stored visits expire: the system's time, minus its recent jumps ahead. A night with the computer
/// off can't be told from a wrong clock, so it counts as a jump. All times are seconds since 1970.
struct TrustedClock {
    /// A longer time between two readings of the clock is a jump.
    static constexpr double longestStep = 3600;

    struct Jump {
        double landed = 0;
        double seconds = 0;
        int laterDays = 0; ///< later days on which the clock was still ahead
    };

    /// Takes in a reading of the system's clock, and returns the trusted time.
    double observe(double now);

    double seen = 0;              ///< the last reading
    std::vector<Jump> jumps = {}; ///< the jumps that aren't trusted yet, oldest first
};

inline double systemSeconds() {
    return static_cast<double>(std::time(nullptr));
}

/// The cut-off for records that are kept for `days`: whatever ended earlier has expired.
inline double expiryAfter(int days, double now = systemSeconds()) {
    return days > 0 ? now - days * 86400.0 : INFINITY;
}

} // namespace mien
