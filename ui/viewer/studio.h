#pragma once

#include "ui/viewer/markers/marker_actions.h"
#include "ui/viewer/timeline/timeline.h"

class QMenu;

namespace mien {

/// Composes what the viewer has for studying a face: the timeline, the markers and the summary.
class Studio : public QObject {
    Q_OBJECT

public:
    /// The window must destroy its widgets before this.
    Studio(Feed& feed, FaceChoice& choice, FaceHistory& history, GalleryService& gallery, const ViewSettings& settings,
           Preferences& preferences, QWidget* window);

    Timeline* timeline() const { return timeline_; }
    QMenu* markerMenu() const { return menu_; }
    /// The viewer's side panel: `faces`, and for a video a second tab with the summary. After a note, the keyboard goes
    /// back to `picture`.
    QWidget* createPanel(QWidget* faces, QWidget* picture);

Q_SIGNALS:
    void announced(const QString& message);
    void panelWanted();

private:
    Feed& feed_;
    const FaceHistory& history_;
    Subjects subjects_;
    MarkerBook markers_;
    MarkerActions actions_;
    Timeline* timeline_;
    QMenu* menu_;
};

} // namespace mien
