#pragma once

#include "vision/gallery/gallery.h"
#include "vision/sources/source.h"
#include "vision/visits/visit_log.h"

#include <map>

namespace mien {

/// When a live frame was captured, in seconds since 1970.
double calendarSeconds(const Frame& frame);

/// A moment that any frame still on its way was captured after.
inline double calendarSecondsWithoutFrames() {
    return calendarSeconds({}) - 3;
}

/// Mirrors one live source's visits in the gallery, if its owner has chosen to keep them.
class VisitKeeper {
public:
    /// Storing this often bounds what a crash can lose.
    static constexpr double intervalSeconds = 2;

    /// `ended` are the visits that ended since the last call that succeeded. Times are seconds since 1970.
    void store(Gallery& gallery, const std::vector<Visit>& ended, const std::vector<Visit>& ongoing);

private:
    std::map<int, std::int64_t> rows_; ///< of the ongoing visits, by their numbers
};

} // namespace mien
