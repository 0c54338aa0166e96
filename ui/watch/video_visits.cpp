#include "ui/watch/video_visits.h"

namespace mien {

std::vector<Visit> visitsOf(const TrackList& tracks, const GalleryState& gallery, std::int64_t firstId,
                            const std::string& camera) {
    std::vector<Visit> visits;
    std::map<PersonId, std::size_t> latest;
    for (const auto& [number, track] : tracks.all()) {
        const std::optional<PersonId> person = track.identity ? std::optional(track.identity->person) : std::nullopt;
        Visit visit{{.id = firstId + number,
                     .person = person,
                     .name = {},
                     .arrived = track.first,
                     .left = track.last,
                     .camera = camera,
                     .blinked = track.blinked},
                    person,
                    track.thumbnail,
                    track.face,
                    {number}};
        if (!visit.follow(gallery) || (!visit.person && visit.left - visit.arrived < VisitLog::shortestStrangerVisit))
            continue;
        const auto earlier = visit.person ? latest.find(*visit.person) : latest.end();
        if (earlier != latest.end() && visit.arrived - visits[earlier->second].left <= VisitLog::longestAbsence) {
            Visit& joined = visits[earlier->second];
            joined.left = std::max(joined.left, visit.left);
            joined.noteBlink(visit.blinked);
            joined.tracks.insert(number);
            continue;
        }
        if (visit.person)
            latest[*visit.person] = visits.size();
        visits.push_back(std::move(visit));
    }
    return visits;
}

} // namespace mien
