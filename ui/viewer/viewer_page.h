#pragma once

#include "ui/playback/face_choice.h"
#include "ui/playback/feed.h"

#include <QSplitter>

class QMenu;

namespace mien {

class FaceView;
class Timeline;
class TransportBar;

/// The picture or the camera grid, with the transport bar, the timeline and the zoom menu.
class ViewerPage : public QSplitter {
    Q_OBJECT

public:
    /// What other pages add to the viewer.
    struct Extras {
        QWidget* grid; ///< is shown in place of the picture while `showsGrid` is checked
        QAction* showsGrid;
        QWidget* steps; ///< a bar that moves through photos
        QList<QAction*> stepActions;
    };

    /// Takes ownership of the timeline and the extra widgets.
    ViewerPage(Feed& feed, FaceChoice& choice, Timeline* timeline, const Extras& extras);

    /// The transport bar is hidden while the photo steps are in use.
    void setStepping(bool isStepping);

    /// Without controls, only the picture shows. A page that isn't current frees its shortcuts for other pages.
    void setState(bool isCurrent, bool showsControls);

    /// For the Source menu.
    QList<QAction*> playbackActions() const;

    FaceView* const view;
    Timeline* const timeline;
    QMenu* const zoom;

private:
    void createZoomMenu();
    void arrange();

    const Feed& feed_;
    TransportBar* transport_;
    const Extras extras_;
    bool isStepping_ = false;
    bool showsControls_ = true;
};

} // namespace mien
