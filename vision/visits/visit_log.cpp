#include "vision/visits/visit_log.h"

namespace mien {

using enum VisitEvent::Kind;

bool Visit::follow(const GalleryState& gallery) {
    if (!recognisedAs || gallery.trouble)
        return true;
    const Person* now = gallery.find(*recognisedAs);
    if (now)
        std::tie(person, name) = std::tie(now->id, now->name);
    return now != nullptr;
}

void VisitLog::report(VisitEvent::Kind kind, const Visit& visit) {
    if (visit.person || visit.left - visit.arrived >= shortestStrangerVisit)
        events_.push_back({kind, visit});
}

void VisitLog::see(const Face& face, double seconds) {
    const int track = face.track.value_or(0);
    auto own = std::ranges::find_if(open_, [&](const Open& visit) { return visit.tracks.contains(track); });
    if (own != open_.end() && face.identity && own->person && own->person != face.identity->person) {
        own->tracks.erase(track);
        own = open_.end();
    }
    if (own == open_.end()) {
        own = open_.emplace(own);
        own->id = nextId_++;
        own->arrived = seconds;
        own->tracks = {track};
    }
    own->left = seconds;
    if (own->thumbnail.empty() || (face.identity && !own->person))
        own->thumbnail = face.chip;
    if (!face.identity)
        return;

    own->person = face.identity->person;
    own->recognisedAs = own->recognisedAs.value_or(face.identity->person);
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
        report(Absorbed, *later);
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

void VisitLog::add(const std::vector<Face>& faces, double seconds) {
    if (seconds < std::exchange(now_, seconds) - 0.01)
        endAll();
    for (auto visit = open_.begin(); visit != open_.end();) {
        if (hasEnded(*visit, seconds)) {
            report(Left, *visit);
            visit = open_.erase(visit);
        } else {
            ++visit;
        }
    }
    for (const Face& face : faces)
        see(face, seconds);
    for (Open& visit : open_) {
        const bool isStranger =
            visit.left - visit.arrived >= shortestStrangerVisit && seconds - visit.arrived > strangerArrivalDelay;
        if ((visit.person || isStranger) && !std::exchange(visit.isAnnounced, true))
            report(Arrived, visit);
    }
}

void VisitLog::endAll() {
    for (const Open& visit : std::exchange(open_, {}))
        report(Left, visit);
}

void VisitLog::follow(const GalleryState& gallery) {
    for (Open& visit : std::exchange(open_, {})) {
        if (visit.follow(gallery))
            open_.push_back(std::move(visit));
        else
            report(Erased, visit);
    }
}

void VisitLog::reportOngoing() {
    for (const Open& visit : open_)
        report(Continues, visit);
}

} // namespace mien
