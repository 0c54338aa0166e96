#pragma once

#include "app/commands.h"
#include "vision/watch/session.h"

namespace mien {

/// Tells a source's troubles on standard error.
std::function<void(const std::optional<Error>&)> troubleTeller(const std::string& address);

/// The live sources of one command. They run side by side and follow the gallery, until Ctrl-C.
class LiveRun {
public:
    /// Throws Error if the gallery can't be read. Later trouble with it is only told.
    LiveRun(const Analyzer& analyzer, const SharedOptions& options);

    GalleryWatcher& gallery() { return gallery_; }

    /// The handlers may throw, which ends the whole run.
    void start(const std::string& address, const AnalysisSettings& settings, Playback::Events events,
               const std::function<void(const VisitUpdate&)>& onVisits = {});

    /// The same for a camera with a name, whose strangers are told apart. The trouble is left to its handler.
    void start(const PlaybackRequest& request, const AnalysisSettings& settings, Playback::Events events,
               const std::function<void(const VisitUpdate&)>& onVisits, const std::string& camera);

    /// Requested by Ctrl-C, or by a handler that threw.
    std::stop_token stop() const { return stop_.get_token(); }
    std::stop_source stopper() const { return stop_; }

    /// Waits for `stop`, or until every source has failed or ended. Then ends the sessions, and throws what a handler
    /// threw, or Error if visits couldn't be stored.
    void finish();

private:
    template <typename... Arguments>
    std::function<void(Arguments...)> guarded(std::function<void(Arguments...)> handler);

    const Analyzer& analyzer_;
    std::string cameraMode_;
    GalleryWatcher gallery_;
    GalleryWatcher::Subscription troubles_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> onInterrupt_;
    std::mutex mutex_;
    std::condition_variable_any sourceEnded_;
    std::size_t endedSources_ = 0;
    std::exception_ptr thrown_;
    StrangerBook strangers_;
    std::optional<VisitKeeper> keeper_; ///< from the first source that logs visits
    std::list<Session> sessions_;
    std::jthread upgrading_;
};

} // namespace mien
