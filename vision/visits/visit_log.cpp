#include "vision/visits/visit_log.h"

namespace mien {
namespace {

bool counts(const Visit& visit) {
    return visit.person || visit.left - visit.arrived >= VisitLog::shortestStrangerVisit;
}

} // namespace

void VisitLog::see(const Face& face, double seconds) {
    const int track = face.track.value_or(0);
    auto own = std::ranges::find_if(open_, [&](const Open& visit) { return visit.tracks.contains(track); });
    if (own != open_.end() && face.identity && own->person && own->person != face.identity->person) {
        own->tracks.erase(track);
        own = open_.end();
    }
    if (own == open_.end())
        own = open_.insert(own, Open{Visit{nextNumber_++, {}, {}, seconds, seconds, {}}, {track}});
    own->left = seconds;
    if (own->thumbnail.empty() || (face.identity && !own->person))
        own->thumbnail = face.chip;
    if (!face.identity)
        return;

    own->person = face.identity->person;
    own->name = face.identity->name;
    const auto other =
        std::ranges::find_if(open_, [&](const Open& visit) { return &visit != &*own && visit.person == own->person; });
    if (other == open_.end())
        return;
    const auto earlier = std::min(own, other);
    const auto later = std::max(own, other);
    if (later->arrived - earlier->left <= longestAbsence) {
        earlier->left = seconds;
        earlier->tracks.merge(later->tracks);
        earlier->absorbed.push_back(later->number);
        std::ranges::copy(later->absorbed, std::back_inserter(earlier->absorbed));
        open_.erase(later);
    }
}

bool VisitLog::hasEnded(const Open& visit, double seconds) const {
    // Someone who came soon after and has no name yet may be this person, back with their face turned away.
    const auto mayBeTheirReturn = [&](const Open& other) {
        return !other.person && other.arrived > visit.left && other.arrived - visit.left <= longestAbsence;
    };
    const bool waits = visit.person && std::ranges::any_of(open_, mayBeTheirReturn);
    return seconds - visit.left > (waits ? 3 : 1) * longestAbsence;
}

std::vector<Visit> VisitLog::add(const std::vector<Face>& faces, double seconds) {
    std::vector<Visit> ended = seconds < now_ - 0.01 ? endAll() : std::vector<Visit>();
    now_ = seconds;
    for (auto visit = open_.begin(); visit != open_.end();) {
        if (!hasEnded(*visit, seconds)) {
            ++visit;
            continue;
        }
        if (counts(*visit))
            ended.push_back(*visit);
        visit = open_.erase(visit);
    }
    for (const Face& face : faces)
        see(face, seconds);
    return ended;
}

std::vector<Visit> VisitLog::endAll() {
    std::vector<Visit> ended = ongoing();
    open_.clear();
    return ended;
}

std::vector<Visit> VisitLog::ongoing() const {
    std::vector<Visit> visits;
    std::copy_if(open_.begin(), open_.end(), std::back_inserter(visits), counts);
    return visits;
}

} // namespace mien
