#pragma once

#include "app/live_run.h"
#include "ui/services/saved_cameras.h"

namespace mien {

/// One source of `mien watch`.
struct Watched {
    std::string name;
    PlaybackRequest request = {}; ///< a saved camera's is made when it is opened
    bool isLive = true;
    std::optional<SavedCamera> saved = {};
};

/// Runs the sources of `mien watch`. The saved cameras among them follow the settings file, and each is left to another
/// watcher for as long as that has it.
class WatchedSources {
public:
    /// With `takesNewCameras`, cameras that are saved later are watched too.
    WatchedSources(LiveRun& run, const AnalysisSettings& settings, const std::vector<Watched>& sources,
                   bool takesNewCameras);

    /// Returns when the run is stopped, or all its sources have failed or ended.
    void runToEnd();
    bool hasFailed() const { return *hasFailed_; }

private:
    struct Entry : Watched {
        Session* session = nullptr;
        std::shared_ptr<const void> claim = {};
        bool isWaiting = false;
    };

    void open(Entry& entry);
    void close(Entry& entry);
    void followSettingsFile();
    void follow(Entry& entry, const SavedCamera& camera);
    void listCameras() const;

    LiveRun& run_;
    const AnalysisSettings settings_;
    const bool takesNewCameras_;
    std::list<Entry> entries_;
    std::vector<SavedCamera> lastRead_ = SavedCamera::all();
    std::optional<std::vector<SavedCamera>> followed_; ///< the file, as last acted on
    const std::shared_ptr<std::atomic<bool>> hasFailed_ = std::make_shared<std::atomic<bool>>(false);
};

} // namespace mien
