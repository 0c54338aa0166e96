#pragma once

#include "ui/playback/feed.h"
#include "ui/services/saved_cameras.h"

namespace mien {

/// The saved cameras. Once started, they all play and log visits, whatever the window shows.
class CameraWall : public QObject {
    Q_OBJECT

public:
    struct Camera {
        SavedCamera saved;
        Feed feed;
        std::optional<Error> failure = {}; ///< set once the camera has failed for good
    };

    /// `shown` is the window's feed, which follows a camera here rather than open it again.
    CameraWall(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, Feed& shown);

    const std::vector<std::shared_ptr<Camera>>& cameras() const { return cameras_; }
    std::vector<std::string> names() const;
    Camera* find(const std::string& name) const;
    /// The camera that the window's feed follows, or null.
    Camera* shown() const { return shown_.leader() ? find(shown_.cameraName()) : nullptr; }
    /// Whether `mien watch` is using the saved cameras, and none has been started here.
    bool isWatchedElsewhere() const { return !isStarted_ && !cameras_.empty() && !claimSavedCameras(); }

    void start();
    /// Starts all cameras, and has the window's feed follow `camera`.
    void show(Camera& camera);
    /// Saves, opens and shows a camera, replacing any camera called `former`. Throws Error.
    void save(const std::string& name, const std::string& address, const QString& mode, const std::string& former);
    /// Saves and reopens a camera under an address with the password or trust that it lacked. Throws Error.
    void reconnect(const std::string& name, const std::string& address);
    /// Throws Error.
    void forget(const std::string& name);

Q_SIGNALS:
    void changed();
    /// A camera has given up, and may need a password or trust.
    void failed(const std::string& name, const std::string& address, const mien::Error& error);
    void warned(const QString& message);
    void visitsUpdated(const mien::VisitUpdate& update);

private:
    std::size_t placeOf(const std::string& name) const;
    Camera& add(const SavedCamera& saved, std::size_t place);
    void open(Camera& camera);
    void remove(std::size_t place);
    void openInPlace(const SavedCamera& saved, const std::string& address, std::size_t place, bool isShown);
    void checkSettingsFile();
    keyring::Stored warnIfSecretsRemain();

    WatchService& watch_;
    const SharedAnalyzer& analyzer_;
    const ViewSettings& settings_;
    Feed& shown_;
    bool isStarted_ = false;
    std::vector<std::shared_ptr<Camera>> cameras_;
    std::set<std::shared_ptr<Camera>> closing_;
};

} // namespace mien
