#pragma once

#include "ui/playback/feed.h"
#include "ui/services/saved_cameras.h"

namespace mien {

/// The saved cameras. Once started, they all play and log visits, whatever the window shows. They follow the
/// settings file, and one that another Mien is watching logs nothing here until that stops.
class CameraWall : public QObject {
    Q_OBJECT

public:
    struct Camera {
        SavedCamera saved;
        Feed feed;
        std::optional<Error> failure = {};      ///< set once the camera has failed for good
        std::shared_ptr<const void> claim = {}; ///< without it, the camera is only shown
        bool isWatchedElsewhere() const { return !claim && !feed.address().empty(); }
    };

    /// `shown` is the window's feed, which follows a camera here rather than open it again.
    CameraWall(WatchService& watch, const SharedAnalyzer& analyzer, const ViewSettings& settings, Feed& shown);

    const std::vector<std::shared_ptr<Camera>>& cameras() const { return cameras_; }
    std::vector<std::string> names() const;
    Camera* find(const std::string& name) const;
    /// The camera that the window's feed follows, or null.
    Camera* shown() const { return shown_.leader() ? find(shown_.cameraName()) : nullptr; }
    /// Whether another Mien is watching all the saved cameras, and none has been started here.
    bool isWatchedElsewhere() const;
    /// Whether there is no saved camera that another Mien could be watching.
    bool logsAll() const {
        return std::ranges::all_of(cameras_, [](const auto& camera) { return camera->claim != nullptr; });
    }

    void start();
    /// Starts all cameras, and has the window's feed follow `camera`.
    void show(Camera& camera);
    /// Saves, opens and shows a camera, replacing any camera called `former`. Throws Error.
    void save(const std::string& name, const std::string& address, const QString& mode, const std::string& former);
    /// Saves and reopens a camera under an address with the password or trust that it lacked. Throws Error.
    void reconnect(const std::string& name, const std::string& address);
    /// Throws Error.
    void forget(const std::string& name);
    /// Takes effect without reopening the camera. Throws Error.
    void reframe(const std::string& name, const Framing::Text& framing);
    /// Turns the picture further, with its zones. Throws Error.
    void turn(const std::string& name, int quarterTurns);
    /// Opens the camera, or opens it anew.
    void open(Camera& camera);

Q_SIGNALS:
    void changed();
    /// A camera has given up, and may need a password or trust.
    void failed(const std::string& name, const std::string& address, const mien::Error& error);
    void reframed();
    void misturned(const std::string& name, int quarterTurns);
    void warned(const QString& message);
    void visitsUpdated(const mien::VisitUpdate& update);

private:
    std::size_t placeOf(const std::string& name) const;
    Camera& add(const SavedCamera& saved, std::size_t place);
    void open(Camera& camera, const std::string& address);
    void applyFraming(Camera& camera, const Framing::Text& framing);
    void followSettingsFile();
    void follow(const SavedCamera& saved);
    void remove(std::size_t place);
    void openInPlace(const SavedCamera& saved, const std::string& address, std::size_t place, bool isShown);
    void checkSettingsFile();
    keyring::Stored warnIfSecretsRemain();

    WatchService& watch_;
    const SharedAnalyzer& analyzer_;
    const ViewSettings& settings_;
    Feed& shown_;
    bool isStarted_ = false;
    std::vector<SavedCamera> followed_ = SavedCamera::all(); ///< the file, as last acted on
    std::vector<SavedCamera> lastRead_ = followed_;
    std::vector<std::shared_ptr<Camera>> cameras_;
    std::set<std::shared_ptr<Camera>> closing_;
};

} // namespace mien
