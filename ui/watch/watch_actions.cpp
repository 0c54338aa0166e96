#include "ui/watch/watch_actions.h"

#include "ui/common/desktop.h"
#include "ui/watch/attendance_window.h"

#include <QAction>

namespace mien {

WatchActions::WatchActions(ViewerParts& parts, Preferences& preferences, const VisitsModel& visits, QWidget* window)
    : attendance(new QAction(tr("Atte&ndance…"), this)), alerts(preferences),
      events(preferences, parts.wall, parts.gallery.file()) {
    attendance->setObjectName("attendance");
    attendance->setShortcut(Qt::CTRL | Qt::Key_T);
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
}

} // namespace mien
