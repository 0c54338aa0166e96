#pragma once

#include <cmath>
#include <ctime>
#include <vector>

namespace mien {

/// The time by which the visit log may be erased: the system's, less its recent jumps ahead. A night with the computer
/// off looks the same as a wrong clock, and is treated the same. All times are seconds since 1970.
struct TrustedClock {
    /// A longer time between two looks at the clock is a jump.
    static constexpr double longestStep = 3600;

    struct Jump {
        double landed = 0;
        double seconds = 0;
        int laterDays = 0; ///< on which the clock was seen to have stayed ahead
    };

    /// Takes in what the system's clock says now, and returns the time that can be trusted.
    double observe(double now);

    double seen = 0;              ///< at the last look
    std::vector<Jump> jumps = {}; ///< those that have yet to hold for long enough, in order
};

inline double systemSeconds() {
    return static_cast<double>(std::time(nullptr));
}

/// Of what is kept for that many days, all that ended before this time has expired.
inline double expiryAfter(int days, double now = systemSeconds()) {
    return days > 0 ? now - days * 86400.0 : INFINITY;
}

} // namespace mien
