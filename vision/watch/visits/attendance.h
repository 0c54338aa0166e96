#pragma once

#include "vision/base/calendar.h"
#include "vision/gallery/gallery.h"

namespace mien {

/// When one enrolled person was in view on one day.
struct Attendance {
    Day day;
    PersonId person = 0;
    std::string name;
    std::vector<Period> spans; ///< at least one, in order and apart

    double first() const { return spans.front().from; }
    double last() const { return spans.back().to; }
    double seconds() const;
};

/// In order of day, and then of name. A visit is split at midnight, and what two cameras saw at once counts once.
/// Strangers and prints are left out, and so are the days that begin outside `days`. Throws Error for impossible times.
std::vector<Attendance> attendanceOf(std::vector<StoredVisit> visits, Period days = {});

} // namespace mien
