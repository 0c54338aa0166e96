#pragma once

#include "app/commands.h"
#include "vision/watch/watch.h"

namespace mien {

/// Returns a handler that prints a source's failures and recoveries on standard error.
std::function<void(const std::optional<Error>&)> troubleReporter(const std::string& address);

/// A command's `Watch`. Its sources run side by side and follow changes to the gallery, until Ctrl-C.
class LiveRun {
public:
    enum class Logs { Nothing, Visits, VisitsAndStrangers };

    /// Throws Error if the gallery can't be read. Later trouble with the gallery is only printed.
    LiveRun(const Analyzer& analyzer, const SharedOptions& options, Logs logs = Logs::Nothing);

    GalleryWatcher& gallery() { return gallery_; }
    Watch& watch() { return *watch_; }

    /// The handlers may throw, which ends the whole run.
    Session& start(SessionRequest request);
    /// Returns when its last visits have been reported.
    void close(const Session& session);
    /// Waits until every source has failed or ended, or for `patience`. Returns whether they have.
    bool waitForEnd(Clock::duration patience);
    /// Starts a source that the command line names, and prints its troubles.
    void start(const std::string& address, const AnalysisSettings& settings, Playback::Events events,
               const VisitSession::Updated& onVisits = {});

    /// Requested by Ctrl-C, or by a handler that threw.
    std::stop_token stop() const { return stop_.get_token(); }
    std::stop_source stopper() const { return stop_; }

    /// Waits for `stop`, or until every source has failed or ended. Then closes the sessions and flushes their events.
    /// Rethrows what a handler threw, or throws Error if visits couldn't be stored.
    void finish();

private:
    bool haveAllEnded() const;
    template <typename... Arguments>
    std::function<void(Arguments...)> guarded(std::function<void(Arguments...)> handler);

    const Analyzer& analyzer_;
    std::string cameraMode_;
    GalleryWatcher gallery_;
    Subscription troubles_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> onInterrupt_;

    std::mutex mutex_;
    std::condition_variable_any sourceEnded_;
    std::exception_ptr thrown_;

    std::map<const Session*, std::shared_ptr<bool>> sessions_; ///< with whether each has ended, which `mutex_` guards
    std::unique_ptr<Watch> watch_;
    std::jthread upgrading_;
};

} // namespace mien
