#pragma once

#include "ui/services/preferences.h"
#include "ui/shell/viewer_parts.h"

#include <QSplitter>

class QMenu;

namespace mien {

class CameraGrid;
class CamerasMenu;
class FaceView;
class PhotoSteps;
class Timeline;
class TransportBar;

/// The picture, or the grid of cameras, with what moves through it: the transport bar, the timeline, and the zoom.
class ViewerPage : public QSplitter {
    Q_OBJECT

public:
    ViewerPage(ViewerParts& parts, Preferences& preferences, CamerasMenu& cameras);

    /// Without its frame it is only the picture. While it isn't current, its keys are free for another page.
    void setState(bool isCurrent, bool hasFrame);

    /// For the Source menu.
    QList<QAction*> movements() const;

    FaceView* const view;
    CameraGrid* const grid;
    Timeline* const timeline;
    PhotoSteps* const steps;
    QMenu* const zoom;

private:
    void createZoomMenu();
    void arrange();

    const Feed& feed_;
    TransportBar* transport_;
    QAction* showsGrid_;
    bool hasFrame_ = true;
};

} // namespace mien
