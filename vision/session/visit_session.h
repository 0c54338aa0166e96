#pragma once

#include "vision/pipeline/frame_result.h"
#include "vision/session/gallery_watcher.h"
#include "vision/visits/visit_log.h"

namespace mien {

struct VisitUpdate {
    SourceInfo source;
    double now = 0; ///< seconds since 1970 for a live source, else into the file, where a seek may turn it back
    std::vector<VisitEvent> events;
    std::string camera = {};
    bool hasPictures = false; ///< it has given one since it was last down
};

/// Where a source's visits take place.
struct VisitPlace {
    std::string camera = {};           ///< its saved name; without one, `cameraNameOf` the source
    StrangerBook* strangers = nullptr; ///< shared by a program's sources; without one, strangers aren't told apart
};

/// What a source that the user hasn't named is called: a stream by its host, and a file without its folder.
std::string cameraNameOf(const SourceInfo& source);

/// Logs one source's visits as it plays. They follow the gallery and, if they are a camera's or a stream's and the
/// user keeps visits, are stored in it. It has a clock of its own, so visits end and are stored while no frames come.
class VisitSession {
public:
    /// Called on any thread, and must not throw.
    struct Events {
        /// One call at a time: at once for what happens, and twice a second for the visits that continue.
        std::function<void(const VisitUpdate&)> updated;
        /// Told once. What it left unstored is tried again.
        std::function<void(const Error&)> storingFailed;
    };

    VisitSession(GalleryWatcher& gallery, SourceInfo source, Events events, const VisitPlace& place = {});

    /// Ends the visits that are still open, and stores them.
    ~VisitSession();

    /// Results must come in order.
    void add(const FrameResult& result);

    /// A camera or stream has stopped giving pictures, or gives them again.
    void setDown(bool isDown);
    /// No more frames will come.
    void endVisits();

    /// Stores now what it otherwise stores every two seconds, which is the most that a crash can lose.
    void store(const std::stop_token& stop = {});

private:
    void eraseExpired();
    void recallStrangers();
    void write(Gallery& gallery, std::map<std::int64_t, VisitEvent>& events) const;
    void advance(const std::function<void(const GalleryState&)>& step, bool alwaysTells);

    GalleryWatcher& gallery_;
    const SourceInfo source_;
    const Events events_;
    const VisitPlace place_;

    std::mutex logMutex_; // for the five below
    VisitLog log_;
    bool hasPictures_ = false;
    std::shared_ptr<const GalleryState> followed_;
    Clock::time_point lastCaptured_ = Clock::now();
    std::map<std::int64_t, VisitEvent> unstored_; ///< each visit's latest

    std::mutex storeMutex_;
    bool isFailing_ = false;
    std::jthread clock_;
    std::jthread storing_;
    std::jthread expiring_;
};

} // namespace mien
