#include "vision/hiding/ownership.h"

#include "vision/faces/quality.h"
#include "vision/hiding/tuning.h"
#include "vision/tracking/tuning.h"

namespace mien {

void Ownership::add(const Trails::Step& sighting, double seconds, const std::function<bool()>& looksTheSame) {
    const Face* face = sighting.face;
    const bool isGoodView = face && !face->isUnverified && isFitForNaming(*face);
    const auto hasOtherTrack = [&](const Stretch& stretch) {
        return face && stretch.track && stretch.track != face->track;
    };
    const auto continues = [&](const Stretch& stretch) {
        if (hasOtherTrack(stretch) || (face && face->isUnverified != stretch.isUnverified))
            return false;
        if (!isGoodView || stretch.goodViews == 0)
            return looksTheSame();
        // Through a slow dissolve, a track drifts from one person to the next without a break.
        return (stretch.votes.empty() && !isKept(*face)) ||
               separation(firstView_, face->descriptors) <= tuning.probablyAnother;
    };
    if (stretches_.empty() || !continues(stretches_.back())) {
        const bool isAbrupt = !stretches_.empty() && !looksTheSame();
        const bool isAnother = isAbrupt && hasOtherTrack(stretches_.back());
        // Adjacent stretches without a good view are shown to the user as one.
        if (const auto last = stretches_.rbegin();
            stretches_.size() > 1 && last[0].goodViews == 0 && last[1].goodViews == 0 && !last[0].isAnother) {
            last[1].lastSeen = last[0].lastSeen;
            last[1].beginsAbruptly = last[1].beginsAbruptly || last[0].beginsAbruptly;
            stretches_.pop_back();
        }
        stretches_.push_back({.firstSeen = seconds,
                              .isUnverified = face && face->isUnverified,
                              .isAnother = isAnother,
                              .beginsAbruptly = isAbrupt});
    }

    Stretch& stretch = stretches_.back();
    stretch.lastSeen = seconds;
    stretch.track = face ? face->track : stretch.track;
    const float worth =
        !face ? 0.01F
              : face->detection.score * (1 - std::abs(face->pose.yaw) / 180) * std::min(sighting.box.height, 80.0F);
    if (worth > stretch.portraitQuality)
        std::tie(stretch.portraitQuality, stretch.portraitSeconds) = std::pair(worth, seconds);
    if (!isGoodView)
        return;
    if (++stretch.goodViews == 1)
        firstView_ = face->descriptors;
    if (worth > stretch.faceQuality)
        std::tie(stretch.faceQuality, stretch.face) = std::tie(worth, face->descriptors);
    if (face->identity && isKept(*face)) {
        Votes& votes = stretch.votes[face->identity->person];
        votes.name = face->identity->name;
        ++votes.named;
        votes.certain += face->identity->isCertain ? 1 : 0;
    }
}

Ownership::Part Ownership::judge(const Stretch& stretch) {
    Part part{{.portraitSeconds = stretch.portraitSeconds},
              stretch.track,
              stretch.portraitQuality,
              stretch.isAnother,
              stretch.face,
              stretch.firstSeen,
              stretch.lastSeen,
              stretch.beginsAbruptly};
    for (const auto& [person, votes] : stretch.votes) {
        if (votes.named > hiding.certainShare * stretch.goodViews) {
            part.cover.name = votes.name;
            part.cover.isVisible = votes.certain > hiding.certainShare * stretch.goodViews;
        }
    }
    // A few views of a half-hidden face don't make a separate person.
    if (stretch.goodViews < hiding.viewsToKnow && part.cover.name.empty())
        part.track.reset();
    return part;
}

/// A head that turns away and back stays one track: the hidden parts take over their neighbours' tracks.
void Ownership::shareTracks(std::vector<Part>& parts) {
    const auto isKnown = [](const Part& part) { return part.track.has_value(); };
    auto previous = parts.end();
    for (auto from = parts.begin(); from != parts.end();) {
        const auto next = std::find_if(from, parts.end(), isKnown);
        const bool isBetweenTwo = previous != parts.end() && next != parts.end();
        const bool isOnePerson = isBetweenTwo && (previous->track == next->track ||
                                                  separation(previous->face, next->face) <= tuning.probablyAnother);
        if (isOnePerson)
            next->track = previous->track;
        // What lies between two people may show either, and what lies beyond an abrupt change may show anyone.
        if (previous != parts.end() && !previous->cover.isVisible && (isOnePerson || !isBetweenTwo))
            for (auto part = from; part != next && !(isOnePerson ? part->isAnother : part->beginsAbruptly); ++part)
                part->track = previous->track;
        if (next == parts.end())
            return;
        if (previous == parts.end() && !next->cover.isVisible)
            for (auto later = next; later != from && !later->beginsAbruptly; --later)
                std::prev(later)->track = next->track;
        previous = next;
        from = std::next(next);
    }
}

std::vector<Ownership::Part> Ownership::divide(const CoverPath& path) const {
    constexpr double betweenFrames = 5 * sameMoment;
    std::vector<Part> parts;
    parts.reserve(stretches_.size());
    for (const Stretch& stretch : stretches_)
        parts.push_back(judge(stretch));
    shareTracks(parts);
    double from = path.front().seconds;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        // A gap between two stretches goes to one that is hidden.
        const double to = index + 1 == parts.size()          ? path.back().seconds
                          : parts[index + 1].cover.isVisible ? stretches_[index + 1].firstSeen - betweenFrames
                                                             : stretches_[index].lastSeen;
        parts[index].cover.paths = {partOf(path, std::min(from, stretches_[index].firstSeen), to)};
        from = to + betweenFrames;
    }
    return parts;
}

} // namespace mien
