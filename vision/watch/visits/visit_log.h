#pragma once

#include "vision/gallery/gallery_state.h"
#include "vision/watch/visits/stranger_book.h"

namespace mien {

/// For a video, the times are seconds into the file. One log's ids rise in order of arrival.
struct Visit : StoredVisit {
    /// `person` before any merge or correction, so that an undo can give the visit back.
    std::optional<PersonId> recognisedAs = {};
    cv::Mat thumbnail = {};                  ///< only ever in memory
    std::shared_ptr<const Sample> face = {}; ///< its best view, if there was a good one
    std::set<int> tracks = {};
    bool isOverruled = false;
    std::optional<bool> judgedLive = {}; ///< `isLive` before any overruling

    /// Brings the person, the name and the verdict up to date. Returns false if the person has been removed.
    bool follow(const GalleryState& gallery);
    void dropPictures() {
        thumbnail.release();
        face.reset();
    }
};

struct VisitEvent {
    enum class Kind {
        Arrived, ///< once the name is known; for a stranger after a delay, in case a name comes
        Named,   ///< a visit that has arrived got a name, or a new name
        Continues,
        Left,     ///< also of an outage that lasts until the log ends
        Absorbed, ///< it turned out to be part of the same person's earlier visit
        Erased,   ///< its person was removed from the gallery
        Down,     ///< an outage has begun
        Up,
    };

    Kind kind;
    Visit visit;
    std::int64_t absorbedInto = 0;
};

/// Turns tracked faces into visits. A short absence doesn't split one, and a name that comes late covers all of it.
class VisitLog {
public:
    static constexpr double longestAbsence = 5;
    /// A stranger who is seen for less than this is more likely a glimpse of someone else, or no face at all.
    static constexpr double shortestStrangerVisit = 1;
    static constexpr double strangerArrivalDelay = 1.2;

    /// Without a book, strangers aren't told apart.
    explicit VisitLog(std::string camera = {}, StrangerBook* strangers = nullptr)
        : camera_(std::move(camera)), strangers_(strangers) {}

    double now() const { return now_; }
    bool isDown() const { return outage_.has_value(); }

    /// A step back in time ends all visits.
    void add(const std::vector<Face>& faces, double seconds);
    /// Lets time pass without a frame, as while a camera is unplugged.
    void waitUntil(double seconds) { add({}, std::max(seconds, now_)); }
    /// Begins or ends an outage at `seconds`.
    void setDown(bool isDown, double seconds);
    void endAll();
    /// Ends the visits, and an outage too, at that time.
    void close(double seconds);
    void follow(const GalleryState& gallery);
    /// Adds a `Continues` event for each visit that is going on.
    void reportOngoing();

    /// What has happened since the last call.
    std::vector<VisitEvent> takeEvents() { return std::exchange(events_, {}); }

private:
    struct Open : Visit {
        bool isAnnounced = false;
        std::optional<PersonId> announcedAs = {};
        float faceQuality = 0;
        bool hasClearFace = false;
        double liveSum = 0; ///< of the scores of its frames
        int judgedFrames = 0;
        bool awaitsVerdict = false;
    };

    void addSighting(const Face& face, double seconds);
    void keepIfBetter(Open& visit, const Face& face) const;
    static void judge(Open& visit);
    void updateStranger(Open& visit);
    void announce(Open& visit);
    void end(Open& visit);
    static bool isDueToArrive(const Open& visit, double seconds);
    bool hasEnded(const Open& visit, double seconds) const;
    void report(VisitEvent::Kind kind, const Open& visit, std::int64_t absorbedInto = 0);

    std::string camera_;
    StrangerBook* strangers_;
    std::optional<Visit> outage_;
    std::vector<Open> open_; ///< in order of arrival
    std::vector<VisitEvent> events_;
    double now_ = 0;
    std::int64_t nextId_ = randomId();
};

} // namespace mien
