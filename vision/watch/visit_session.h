#pragma once

#include "vision/base/clock.h"
#include "vision/pipeline/frame_result.h"
#include "vision/watch/visit_keeper.h"

namespace mien {

struct VisitUpdate {
    SourceInfo source;
    double now = 0; ///< seconds since 1970 for a live source, else into the file, where a seek may turn it back
    std::vector<VisitEvent> events;
    std::string camera = {};
    bool hasPictures = false; ///< the source has given a picture since it was last down
};

/// Ticks twice a second for all of a program's visit sessions, so that visits end while no frames come.
class VisitClock : public Listeners {
    std::jthread ticker_ = startTicker(std::chrono::milliseconds(500), [this](const std::stop_token&) { callAll(); });
};

/// The camera's name, and what a source shares with the program's other sources.
struct VisitPlace {
    VisitClock& clock;
    VisitKeeper& keeper;
    StrangerBook* strangers = nullptr; ///< without it, strangers aren't told apart
    std::string camera = {};           ///< its saved name; without one, `cameraNameOf` the source
};

/// What a source that the user hasn't named is called: a stream by its host, and a file without its folder.
std::string cameraNameOf(const SourceInfo& source);

/// Logs one source's visits as it plays, with names that follow the gallery. Only cameras' and streams' are stored.
class VisitSession {
public:
    /// One call at a time, on any thread: at once for what happens, and twice a second for the visits that continue.
    /// It must not throw.
    using Updated = std::function<void(const VisitUpdate&)>;

    VisitSession(GalleryWatcher& gallery, SourceInfo source, Updated updated, VisitPlace place);

    /// Ends the visits that are still open, and stores them.
    ~VisitSession();

    /// Results must come in order.
    void add(const FrameResult& result);

    /// A camera or stream has stopped giving pictures, or gives them again.
    void setDown(bool isDown);
    /// No more frames will come.
    void endVisits() {
        advance([this] { log_.endAll(); });
    }

    /// Stores now what is otherwise stored every two seconds, which is the most that a crash can lose.
    void store();

private:
    void noteUptime(bool isLast);
    void advance(const std::function<void()>& step, bool alwaysTells = false);

    GalleryWatcher& gallery_;
    const SourceInfo source_;
    const Updated updated_;
    const VisitPlace place_;
    const std::string camera_;

    std::mutex logMutex_; // for all below but the ticks
    VisitLog log_;
    bool hasPictures_ = false;
    std::shared_ptr<const GalleryState> followed_;
    Clock::time_point lastCaptured_ = Clock::now();
    bool isLogging_ = true; ///< whether the last frame's faces were named
    std::optional<Uptime> uptime_;
    double uptimeKeptAt_ = 0;

    Subscription ticks_;
};

} // namespace mien
