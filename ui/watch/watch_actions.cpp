#include "ui/watch/watch_actions.h"

#include "ui/common/controls.h"
#include "ui/common/desktop.h"
#include "ui/common/icons.h"
#include "ui/watch/attendance_window.h"

namespace mien {

WatchActions::WatchActions(Feed& feed, CameraWall& wall, Watch& watch, GalleryService& gallery,
                           Preferences& preferences, const VisitsModel& visits, QWidget* window)
    : attendance(createAction(this, "attendance", tr("Atte&ndance…"), {Qt::CTRL | Qt::Key_T}, iconOf("visits"))),
      alerts(preferences), events(preferences, wall, watch) {
    const auto follow = [this](const VisitUpdate& update) {
        alerts.follow(update);
        events.follow(update);
    };
    connect(&feed, &Feed::visitsUpdated, this, follow);
    connect(&wall, &CameraWall::visitsUpdated, this, follow);
    connect(&alerts, &Alerts::raised, this, &Desktop::notify);

    connect(attendance, &QAction::triggered, this, [this, &gallery, &visits, window] {
        if (!attendanceWindow_)
            attendanceWindow_ = new AttendanceWindow(gallery, visits, window);
        attendanceWindow_->show();
        attendanceWindow_->activateWindow();
    });
}

} // namespace mien
