#pragma once

#include "vision/gallery/gallery.h"
#include "vision/sources/source.h"
#include "vision/visits/visit_log.h"

#include <map>
#include <mutex>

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

    /// Takes note of the visits that are going on, and of those that ended since the last call. Times are seconds
    /// since 1970. Any thread may call it.
    void note(const std::vector<Visit>& ended, const std::vector<Visit>& ongoing);

    /// Writes what has been noted. If it throws, the next call writes that too. One thread at a time may call it.
    void store(Gallery& gallery);

private:
    struct Noted {
        Visit visit;
        bool hasEnded = false;
    };

    void write(Gallery& gallery, std::map<int, Noted>& noted);

    std::mutex mutex_;
    std::map<int, Noted> unstored_;    ///< by the visits' numbers
    std::map<int, std::int64_t> rows_; ///< of the ongoing visits, by their numbers
};

} // namespace mien
