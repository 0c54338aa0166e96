#pragma once

#include "vision/pipeline/playback.h"
#include "vision/watch/upright_check.h"
#include "vision/watch/visit_session.h"

namespace mien {

/// What to play, and the handlers for its results.
struct SessionRequest {
    PlaybackRequest playback;
    AnalysisSettings settings = {};
    Playback::Events events = {};
    VisitSession::Updated onVisits =
        {};                  ///< without it no visits are logged, nor for a paced video, which may be wound back
    std::string camera = {}; ///< the source's saved name, if it has one
    /// Called on another thread, with the clockwise quarter turns that the picture still needs.
    std::function<void(int)> onMisturned = {};
};

/// A source that plays in real time, with its visits. Its faces are named from the gallery's current state.
class Session {
public:
    /// `place` is needed only for visits.
    Session(const Analyzer& analyzer, GalleryWatcher& gallery, const SessionRequest& request,
            const std::optional<VisitPlace>& place = {});

    /// The matcher is always the gallery's.
    void configure(const AnalysisSettings& settings);
    void setPaused(bool paused) { playback_.setPaused(paused); }
    void setManner(double speed, bool playsSound) { playback_.setManner(speed, playsSound); }
    void seek(double seconds) { playback_.seek(seconds); }
    void step(int frames) { playback_.step(frames); }

private:
    Playback::Events relay(const SessionRequest& request, const std::optional<VisitPlace>& place);
    AnalysisSettings withMatcher(AnalysisSettings settings) const;

    const Analyzer analyzer_; ///< a copy, which shares the networks, since the window may load others meanwhile
    GalleryWatcher& gallery_;
    std::mutex mutex_;
    AnalysisSettings settings_;
    UprightCheck upright_{analyzer_};
    int checkedTurns_ = 0;               ///< the rotation that `upright_` has seen
    std::optional<VisitSession> visits_; ///< set by the playback's thread once the source is open
    Playback playback_;
    Subscription subscription_;
};

} // namespace mien
