#include "vision/watch/visits/attendance.h"

#include "vision/base/error.h"

namespace mien {
namespace {

/// Caches `dayAround`, which is slow.
class Days {
public:
    const Day& around(double seconds) {
        const auto known = byEnd_.upper_bound(seconds);
        if (known != byEnd_.end() && known->second.from <= seconds)
            return known->second;
        const Day day = dayAround(seconds);
        return byEnd_.emplace(day.to, day).first->second;
    }

private:
    std::map<double, Day> byEnd_;
};

} // namespace

double Attendance::seconds() const {
    double sum = 0;
    for (const Period& span : spans)
        sum += span.to - span.from;
    return sum;
}

std::vector<Attendance> attendanceOf(std::vector<StoredVisit> visits, Period days) {
    constexpr double longestVisit = 3650 * 86400.0; // no gallery keeps more, so it is damage
    std::erase_if(visits, [](const StoredVisit& visit) { return !visit.person || visit.isPrint(); });
    for (const StoredVisit& visit : visits)
        if (!(visit.arrived >= 0 && visit.left - visit.arrived <= longestVisit && visit.left < 1e11))
            throw Error("The gallery is damaged: a visit of %1 has impossible times.", {visit.name});
    if (!std::ranges::is_sorted(visits, {}, &StoredVisit::arrived))
        std::ranges::sort(visits, {}, &StoredVisit::arrived);

    Days calendar;
    std::map<std::pair<double, PersonId>, Attendance> found;
    for (const StoredVisit& visit : visits) {
        const PersonId person = visit.person.value_or(0);
        for (double from = visit.arrived; from == visit.arrived || from < visit.left;) {
            const Day& day = calendar.around(from);
            const Period span{std::exchange(from, day.to), std::min(visit.left, day.to)};
            if (day.from < days.from || day.from >= days.to)
                continue;
            Attendance& entry = found[{day.from, person}];
            if (entry.spans.empty())
                entry = {day, person, visit.name, {span}};
            else if (span.from <= entry.last())
                entry.spans.back().to = std::max(entry.last(), span.to);
            else
                entry.spans.push_back(span);
        }
    }
    std::vector<Attendance> all;
    all.reserve(found.size());
    for (auto& [key, entry] : found)
        all.push_back(std::move(entry));
    std::ranges::sort(all, {}, [](const Attendance& entry) { return std::tie(entry.day.from, entry.name); });
    return all;
}

} // namespace mien
