#include "ui/events/watch_actions.h"

#include "ui/attendance/attendance_window.h"
#include "ui/common/desktop.h"
#include "ui/events/events_dialog.h"

#include <QAction>

namespace mien {

WatchActions::WatchActions(ViewerParts& parts, Preferences& preferences, PeopleModel& people, const VisitsModel& visits,
                           QWidget* window)
    : attendance(new QAction(tr("Atte&ndance…"), this)), configure(new QAction(tr("Alerts and &Events…"), this)),
      alerts(preferences), events(preferences, parts.wall) {
    attendance->setObjectName("attendance");
    attendance->setShortcut(Qt::CTRL | Qt::Key_T);
    configure->setObjectName("events");
    const auto follow = [this](const VisitUpdate& update) {
        alerts.follow(update);
        events.follow(update);
    };
    connect(&parts.feed, &Feed::visitsUpdated, this, follow);
    connect(&parts.wall, &CameraWall::visitsUpdated, this, follow);
    connect(&alerts, &Alerts::raised, this, &Desktop::notify);

    connect(attendance, &QAction::triggered, this, [this, &parts, &visits, window] {
        if (!attendanceWindow_)
            attendanceWindow_ = new AttendanceWindow(parts.gallery, visits, window);
        attendanceWindow_->show();
        attendanceWindow_->activateWindow();
    });
    connect(configure, &QAction::triggered, this, [this, &preferences, &people, window] {
        auto* dialog = new EventsDialog(preferences, people, window);
        connect(dialog, &EventsDialog::recipientsChanged, &events, &EventSender::restart);
        dialog->open();
    });
}

} // namespace mien
