#pragma once

#include "ui/services/preferences.h"
#include "ui/shell/viewer_parts.h"
#include "vision/watch/events/event_hub.h"

namespace mien {

/// Sends the events of the window's cameras and streams to the program and the broker of the preferences.
class EventSender : public QObject {
    Q_OBJECT

public:
    EventSender(const Preferences& preferences, const CameraWall& wall, std::filesystem::path gallery);
    ~EventSender() override;

    /// Follows the preferences. `broker` is its whole address, if that was just typed.
    void restart(const std::optional<std::string>& broker = {});
    void follow(const VisitUpdate& update);

Q_SIGNALS:
    void warned(const QString& message);

private:
    void start(const std::optional<std::string>& broker);

    const Preferences& preferences_;
    const CameraWall& wall_;
    const std::filesystem::path gallery_;
    int restarts_ = 0;
    std::vector<VisitUpdate> missed_; ///< while it starts
    std::optional<std::string> typedBroker_;
    std::vector<std::string> announced_; ///< the cameras
    std::shared_ptr<EventHub> hub_;      ///< null while it starts
    SerialPool pool_;
};

} // namespace mien
