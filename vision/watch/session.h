#pragma once

#include "vision/pipeline/playback.h"
#include "vision/watch/visit_session.h"

namespace mien {

/// A source that plays in real time, named from the gallery as it is at each moment, with its visits. The window and
/// the live commands each run one for every source.
class Session {
public:
    /// Without `visits`, none are logged.
    Session(const Analyzer& analyzer, GalleryWatcher& gallery, const PlaybackRequest& request,
            const AnalysisSettings& settings, const Playback::Events& events, const VisitSession::Updated& visits = {},
            const VisitPlace& place = {});

    /// The matcher is always the gallery's.
    void configure(const AnalysisSettings& settings);
    void setPaused(bool paused) { playback_.setPaused(paused); }
    void seek(double seconds) { playback_.seek(seconds); }
    void step(int frames) { playback_.step(frames); }

private:
    Playback::Events relay(const Playback::Events& events, const VisitSession::Updated& visits, const VisitPlace& place,
                           bool isPaced);
    AnalysisSettings withMatcher(AnalysisSettings settings) const;

    GalleryWatcher& gallery_;
    std::mutex mutex_;
    AnalysisSettings settings_;
    std::optional<VisitSession> visits_; ///< the playback's, from when the source is open
    Playback playback_;
    GalleryWatcher::Subscription subscription_;
};

} // namespace mien
