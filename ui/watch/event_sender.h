#pragma once

#include "ui/services/preferences.h"
#include "ui/watch/camera_wall.h"

namespace mien {

/// Has the watch send its events to the program and the broker of the preferences.
class EventSender : public QObject {
    Q_OBJECT

public:
    EventSender(const Preferences& preferences, const CameraWall& wall, Watch& watch);

    /// Applies the current preferences. `broker` is the broker's full address, if the user has just typed it.
    void restart(const std::optional<std::string>& broker = {});
    void follow(const VisitUpdate& update);

Q_SIGNALS:
    void warned(const QString& message);

private:
    void start(const std::optional<std::string>& broker);

    const Preferences& preferences_;
    Watch& watch_;
    bool isStarted_ = false;
    std::optional<std::string> typedBroker_;
    Jobs jobs_;
};

} // namespace mien
