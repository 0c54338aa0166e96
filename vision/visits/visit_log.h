#pragma once

#include "vision/gallery/gallery.h"

#include <map>
#include <set>

namespace mien {

struct Visit {
    int number = 0;
    std::optional<std::int64_t> person; ///< nothing for a stranger
    std::string name;
    double arrived = 0;                        ///< in the source's seconds
    double left = 0;                           ///< when last seen
    cv::Mat thumbnail;                         ///< only ever in memory
    std::vector<int> absorbed = {};            ///< the numbers of later visits that turned out to be part of this one
    std::vector<std::int64_t> mergedFrom = {}; ///< whose it was before each merge, oldest first
};

/// Drops the visits of people who are no longer enrolled, gives back those whose merge was undone, and brings the names
/// up to date.
template <typename AnyVisit>
void keepOnly(std::vector<AnyVisit>& visits, const std::vector<Person>& enrolled) {
    std::map<std::int64_t, const Person*> byId;
    for (const Person& person : enrolled)
        byId[person.id] = &person;
    for (Visit& visit : visits) {
        const auto back = std::ranges::find_if(visit.mergedFrom, [&](std::int64_t id) { return byId.contains(id); });
        if (back != visit.mergedFrom.end())
            visit.person = *back;
        visit.mergedFrom.erase(back, visit.mergedFrom.end());
    }
    std::erase_if(visits, [&](const Visit& visit) { return visit.person && !byId.contains(*visit.person); });
    for (Visit& visit : visits)
        if (visit.person)
            visit.name = byId.at(*visit.person)->name;
}

template <typename AnyVisit>
void reassign(std::vector<AnyVisit>& visits, std::int64_t person, std::int64_t into) {
    for (Visit& visit : visits) {
        if (visit.person == person) {
            visit.mergedFrom.push_back(person);
            visit.person = into;
        }
    }
}

/// Turns tracked faces into visits. A short absence doesn't split one, and a name that comes late covers all of it.
class VisitLog {
public:
    static constexpr double longestAbsence = 5;
    /// A stranger who is seen for less than this is more likely a glimpse of someone else, or no face at all.
    static constexpr double shortestStrangerVisit = 1;

    /// Returns the visits that have ended by now. A step back in time ends them all.
    std::vector<Visit> add(const std::vector<Face>& faces, double seconds);
    /// Lets time pass without a frame, as while a camera is unplugged.
    std::vector<Visit> waitUntil(double seconds) { return add({}, std::max(seconds, now_)); }
    std::vector<Visit> endAll();

    /// The visits that are going on, in order of arrival. One may yet vanish into an earlier one of the same person.
    std::vector<Visit> ongoing() const;

    void keepOnly(const std::vector<Person>& enrolled) { mien::keepOnly(open_, enrolled); }

    void reassign(std::int64_t person, std::int64_t into) { mien::reassign(open_, person, into); }

private:
    struct Open : Visit {
        std::set<int> tracks;
    };

    void see(const Face& face, double seconds);
    bool hasEnded(const Open& visit, double seconds) const;

    std::vector<Open> open_;
    double now_ = 0;
    int nextNumber_ = 1;
};

} // namespace mien
