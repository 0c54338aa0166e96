#include "vision/watch/visits/visit_log.h"

#include "vision/gallery/enrolment/samples.h"

#include <ctime>

namespace mien {

using enum VisitEvent::Kind;

bool Visit::follow(const GalleryState& gallery) {
    if (gallery.trouble)
        return true;
    const auto current = [&](std::optional<PersonId> id) {
        const Person* found = id ? gallery.find(*id) : nullptr;
        return found ? std::optional(found->id) : id;
    };
    std::optional<PersonId> owner = current(recognisedAs);
    for (const std::int64_t key : {id, Reassignment::everyVisit})
        for (auto [entry, end] = gallery.reassignments.equal_range(key); entry != end; ++entry)
            if (owner == current(entry->second.from))
                owner = current(entry->second.to);
    const Person* now = owner ? gallery.find(*owner) : nullptr;
    if (owner && !now)
        return false;
    const auto overruling = gallery.overrulings.find(id);
    isOverruled = overruling != gallery.overrulings.end();
    isLive = isOverruled ? std::optional(overruling->second) : judgedLive;
    person = owner;
    name = now ? now->name : "";
    return true;
}

void VisitLog::report(VisitEvent::Kind kind, const Open& visit, std::int64_t absorbedInto) {
    if (visit.isAnnounced || visit.person || visit.left - visit.arrived >= shortestStrangerVisit)
        events_.push_back({kind, visit, absorbedInto});
}

void VisitLog::keepIfBetter(Open& visit, const Face& face) const {
    constexpr float clearlyBetter = 1.15F;
    const float worth = worthOf(face);
    if (worth <= 0)
        return;
    if (std::pair(isFitForRemembering(face), worth) >
        std::pair(visit.hasClearFace, clearlyBetter * visit.faceQuality)) {
        visit.hasClearFace = isFitForRemembering(face);
        visit.faceQuality = worth;
        visit.thumbnail = face.chip;
        visit.face = std::make_shared<const Sample>(sampleOf(face, camera_));
    }
}

void VisitLog::judge(Open& visit) {
    if (visit.judgedFrames > 0)
        visit.judgedLive = Liveness::verdictOn(visit.liveSum / visit.judgedFrames);
    if (!visit.isOverruled)
        visit.isLive = visit.judgedLive;
}

void VisitLog::updateStranger(Open& visit) {
    if (!strangers_)
        return;
    if (visit.person && visit.stranger) {
        strangers_->cancelVisit(*visit.stranger);
        visit.stranger.reset();
    } else if (!visit.person && !visit.stranger && visit.hasClearFace) {
        std::set<std::int64_t> present;
        for (const Open& other : open_)
            if (other.stranger && other.left >= visit.arrived)
                present.insert(*other.stranger);
        visit.stranger = strangers_->beginVisit(*visit.face, present, static_cast<double>(std::time(nullptr)));
    }
}

void VisitLog::announce(Open& visit) {
    updateStranger(visit);
    const bool hasNewName = std::exchange(visit.announcedAs, visit.person) != visit.person && visit.person;
    if (!std::exchange(visit.isAnnounced, true))
        report(Arrived, visit);
    else if (hasNewName)
        report(Named, visit);
}

void VisitLog::end(Open& visit) {
    if (visit.person || visit.left - visit.arrived >= shortestStrangerVisit)
        announce(visit);
    if (strangers_ && visit.stranger && visit.face)
        strangers_->endVisit(*visit.stranger, *visit.face, static_cast<double>(std::time(nullptr)));
    report(Left, visit);
}

void VisitLog::addSighting(const Face& face, double seconds) {
    const int track = face.track.value_or(0);
    auto own = std::ranges::find_if(open_, [&](const Open& visit) { return visit.tracks.contains(track); });
    // Frames that were under way still bear a name that the user has corrected.
    const bool isNamed = face.identity && (own == open_.end() || own->person == face.identity->person ||
                                           own->recognisedAs != face.identity->person);
    if (own != open_.end() && isNamed && own->person && own->person != face.identity->person) {
        own->tracks.erase(track);
        own = open_.end();
    }
    if (own == open_.end()) {
        own = open_.emplace(own);
        own->id = nextId_++;
        own->arrived = seconds;
        own->camera = camera_;
        own->tracks = {track};
    }
    own->left = seconds;
    if (!own->face && (own->thumbnail.empty() || (isNamed && !own->person)))
        own->thumbnail = face.chip;
    keepIfBetter(*own, face);
    if (face.eyes)
        own->noteBlink(face.eyes->endsBlink);
    if (face.liveness && face.liveness->isJudged()) {
        own->liveSum += face.liveness->score;
        ++own->judgedFrames;
        judge(*own);
    }
    own->awaitsVerdict = face.liveness && own->judgedFrames == 0;
    if (!isNamed || !face.identity)
        return;

    if (!own->person)
        own->recognisedAs = face.identity->person;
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
        earlier->noteBlink(later->blinked);
        earlier->liveSum += later->liveSum;
        earlier->judgedFrames += later->judgedFrames;
        judge(*earlier);
        updateStranger(*later);
        announce(*earlier);
        report(Absorbed, *later, earlier->id);
        open_.erase(later);
    }
}

bool VisitLog::isDueToArrive(const Open& visit, double seconds) {
    // A name can come before the verdict, and then a print would be announced as that person.
    if (visit.awaitsVerdict && seconds - visit.arrived < longestAbsence)
        return false;
    return visit.person ||
           (visit.left - visit.arrived >= shortestStrangerVisit && seconds - visit.arrived > strangerArrivalDelay);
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
            end(*visit);
            visit = open_.erase(visit);
        } else {
            ++visit;
        }
    }
    for (const Face& face : faces)
        addSighting(face, seconds);
    for (Open& visit : open_)
        if (visit.isAnnounced || isDueToArrive(visit, seconds))
            announce(visit);
    if (outage_)
        outage_->left = std::max(outage_->left, seconds);
}

void VisitLog::setDown(bool isDown, double seconds) {
    if (isDown && !outage_) {
        seconds = std::max(seconds, now_); // the last frame's time, read off the calendar again, may come out earlier
        outage_ = Visit{{.id = nextId_++,
                         .person = {},
                         .name = {},
                         .arrived = seconds,
                         .left = seconds,
                         .camera = camera_,
                         .isOutage = true}};
        events_.push_back({Down, *outage_});
    } else if (!isDown && outage_) {
        outage_->left = std::max(outage_->arrived, seconds);
        events_.push_back({Up, *outage_});
        outage_.reset();
    }
}

void VisitLog::endAll() {
    for (Open& visit : open_)
        end(visit);
    open_.clear();
}

void VisitLog::close(double seconds) {
    endAll();
    if (outage_) {
        outage_->left = std::max(outage_->left, seconds);
        events_.push_back({Left, *outage_});
        outage_.reset();
    }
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
    if (outage_)
        events_.push_back({Continues, *outage_});
}

} // namespace mien
