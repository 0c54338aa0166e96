#pragma once

#include "ui/watch/alerts.h"
#include "ui/watch/event_sender.h"
#include "ui/watch/visits_model.h"

#include <QPointer>

class QAction;
class QDialog;

namespace mien {

/// What the window does with its cameras' visits besides listing them: attendance, alerts and events.
class WatchActions : public QObject {
    Q_OBJECT

public:
    WatchActions(Feed& feed, CameraWall& wall, Watch& watch, GalleryService& gallery, Preferences& preferences,
                 const VisitsModel& visits, QWidget* window);

    QAction* const attendance;
    Alerts alerts;
    EventSender events;

private:
    QPointer<QDialog> attendanceWindow_;
};

} // namespace mien
