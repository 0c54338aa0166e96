#pragma once

#include "vision/session/gallery_state.h"

#include <set>

namespace mien {

/// In a video, its times are seconds into the file. One log's ids rise in order of arrival.
struct Visit : StoredVisit {
    std::optional<PersonId> recognisedAs = {}; ///< `person` before any merge, to whom undoing that gives it back
    cv::Mat thumbnail = {};                    ///< only ever in memory

    /// Brings the person and the name up to date. Returns false if the person has been removed.
    bool follow(const GalleryState& gallery);
};

struct VisitEvent {
    enum class Kind {
        Arrived, ///< as soon as the name is known; a stranger a little later, in case theirs is about to be
        Continues,
        Left,
        Absorbed, ///< it turned out to be part of the same person's earlier visit
        Erased,   ///< its person was removed from the gallery
    };

    Kind kind;
    Visit visit;
};

/// Turns tracked faces into visits. A short absence doesn't split one, and a name that comes late covers all of it.
class VisitLog {
public:
    static constexpr double longestAbsence = 5;
    /// A stranger who is seen for less than this is more likely a glimpse of someone else, or no face at all.
    static constexpr double shortestStrangerVisit = 1;
    static constexpr double strangerArrivalDelay = 2;

    double now() const { return now_; }

    /// A step back in time ends all visits.
    void add(const std::vector<Face>& faces, double seconds);
    /// Lets time pass without a frame, as while a camera is unplugged.
    void waitUntil(double seconds) { add({}, std::max(seconds, now_)); }
    void endAll();
    void follow(const GalleryState& gallery);
    /// Adds a `Continues` event for each visit that is going on.
    void reportOngoing();

    /// What has happened since the last call.
    std::vector<VisitEvent> takeEvents() { return std::exchange(events_, {}); }

private:
    struct Open : Visit {
        std::set<int> tracks = {};
        bool isAnnounced = false;
    };

    void see(const Face& face, double seconds);
    bool hasEnded(const Open& visit, double seconds) const;
    void report(VisitEvent::Kind kind, const Visit& visit);

    std::vector<Open> open_; ///< in order of arrival
    std::vector<VisitEvent> events_;
    double now_ = 0;
    std::int64_t nextId_ = randomId();
};

} // namespace mien
