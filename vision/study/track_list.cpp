#include "vision/study/track_list.h"

#include "vision/gallery/enrolment/samples.h"

#include <opencv2/imgproc.hpp>

namespace mien {
namespace {

std::optional<PersonId> personOfTrack(const TrackList::Track& track) {
    return track.identity ? std::optional(track.identity->person) : std::nullopt;
}

bool overlapInTime(const TrackList::Track& a, const TrackList::Track& b) {
    return a.first <= b.last && b.first <= a.last;
}

} // namespace

void TrackList::add(const Face& face, double seconds) {
    constexpr float clearlyBetter = 1.15F;
    const auto [entry, isNew] = tracks_.try_emplace(face.track.value_or(0), Track{seconds});
    Track& track = entry->second;
    const std::optional<PersonId> before = personOfTrack(track);
    track.last = seconds;
    ++track.frames;
    if (face.eyes)
        track.blinked = track.blinked.value_or(false) || face.eyes->endsBlink;
    if (face.identity && !strictness_)
        track.identity = face.identity;

    const float worth = worthOf(face);
    const bool isBetter = worth > clearlyBetter * track.worth;
    if (!face.chip.empty() && (isBetter || track.thumbnail.empty()))
        cv::resize(face.chip, track.thumbnail = cv::Mat(), {96, 96}, 0, 0, cv::INTER_AREA);
    if (isBetter) {
        track.worth = worth;
        track.face = std::make_shared<const Sample>(sampleOf(face, origin_));
        judge(entry->first, track);
    }
    if (isNew || isBetter || personOfTrack(track) != before)
        regroup(track);
}

void TrackList::judge(int number, Track& track) {
    if (!strictness_)
        return;
    track.identity = matcher_ && track.face
                         ? matcher_->judge(track.face->descriptors, *strictness_, personOfTrack(track)).identity
                         : std::nullopt;
    if (const auto decided = decisions_.find(number); decided != decisions_.end())
        track.identity = decided->second ? std::optional(Identity{*decided->second, {}, 0, INFINITY}) : std::nullopt;
    // Nobody is in two places at once.
    for (auto& [id, other] : tracks_) {
        if (&other == &track || !track.identity || !other.identity ||
            other.identity->person != track.identity->person || !overlapInTime(track, other))
            continue;
        Track& weaker = other.identity->margin < track.identity->margin ? other : track;
        weaker.identity.reset();
        regroup(weaker);
    }
}

void TrackList::regroup(Track& track) {
    track.group = ++groups_;
    std::set<int> barred;
    for (const auto& [id, other] : tracks_)
        if (track.identity && other.identity ? personOfTrack(track) != personOfTrack(other)
                                             : overlapInTime(track, other))
            barred.insert(other.group);
    float least = 1;
    const int own = track.group;
    for (const auto& [id, other] : tracks_) {
        if (&other == &track || other.group == own || barred.contains(other.group))
            continue;
        const float gap = track.identity && other.identity ? 0
                          : track.face && other.face ? separation(track.face->descriptors, other.face->descriptors)
                                                     : least;
        if (gap < least)
            std::tie(least, track.group) = std::tie(gap, other.group);
    }
}

void TrackList::nameAgain(std::shared_ptr<const Matcher> matcher, Strictness strictness, Decisions decisions) {
    decisions_ = std::move(decisions);
    matcher_ = std::move(matcher);
    strictness_ = strictness;
    for (auto& [id, track] : tracks_) {
        const std::optional<PersonId> before = personOfTrack(track);
        judge(id, track);
        if (personOfTrack(track) != before)
            regroup(track);
    }
}

void TrackList::dropBefore(double seconds) {
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.last < seconds; });
}

std::set<int> TrackList::like(int track) const {
    std::set<int> alike;
    const auto own = tracks_.find(track);
    for (const auto& [id, other] : tracks_)
        if (own != tracks_.end() && other.group == own->second.group)
            alike.insert(id);
    return alike;
}

std::vector<std::set<int>> TrackList::people() const {
    std::map<int, std::pair<int, std::set<int>>> groups;
    for (const auto& [id, track] : tracks_) {
        groups[track.group].first -= track.frames;
        groups[track.group].second.insert(id);
    }
    std::set<std::pair<int, std::set<int>>> ordered;
    for (auto& [group, members] : groups)
        ordered.insert(std::move(members));
    std::vector<std::set<int>> everyone(ordered.size());
    std::ranges::transform(ordered, everyone.begin(), [](const auto& members) { return members.second; });
    return everyone;
}

std::optional<PersonId> TrackList::personIn(const std::set<int>& tracks) const {
    for (const int id : tracks)
        if (const auto found = tracks_.find(id); found != tracks_.end() && found->second.identity)
            return personOfTrack(found->second);
    return std::nullopt;
}

} // namespace mien
