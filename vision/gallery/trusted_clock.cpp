#include "vision/gallery/trusted_clock.h"

#include <algorithm>

namespace mien {

double TrustedClock::observe(double now) {
    constexpr double day = 86400;
    const auto trusted = [this] {
        double time = seen;
        for (const Jump& jump : jumps)
            time -= jump.seconds;
        return time;
    };
    // A computer without a battery starts far in the past, which must not make each start a new jump.
    if (now < trusted())
        return now;

    if (now - seen > longestStep)
        jumps.push_back({now, now - seen});
    const bool isLaterDay = std::floor(now / day) > std::floor(seen / day);
    for (Jump& jump : jumps)
        jump.laterDays += isLaterDay && jump.landed < now ? 1 : 0;
    // A step back takes back the latest jumps.
    for (double back = seen - now; back > 0 && !jumps.empty();) {
        Jump& latest = jumps.back();
        const double taken = std::min(back, latest.seconds);
        back -= taken;
        if (taken == latest.seconds)
            jumps.pop_back();
        else
            latest = {std::min(latest.landed, now), latest.seconds - taken};
    }
    std::erase_if(jumps, [&](const Jump& jump) { return jump.laterDays >= 2 && now - jump.landed >= 3 * day; });
    seen = now;
    return trusted();
}

} // namespace mien
