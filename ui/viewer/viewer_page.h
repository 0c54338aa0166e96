#pragma once

#include "ui/playback/face_choice.h"
#include "ui/playback/feed.h"

#include <QSplitter>

class QMenu;

namespace mien {

class FaceView;
class Studio;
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
    };

    /// Takes ownership of the timeline, the transport bar and the grid.
    ViewerPage(Feed& feed, FaceChoice& choice, const Studio& studio, TransportBar* transport, const Extras& extras);

    /// Without controls, only the picture shows. A page that isn't current frees its shortcuts for other pages.
    void setState(bool isCurrent, bool showsControls);

    /// For the Source menu.
    QList<QAction*> playbackActions() const;

    FaceView* const view;
    Timeline* const timeline;
    QMenu* const zoom;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareHeight();
    void createZoomMenu();
    void arrange();

    const Feed& feed_;
    TransportBar* transport_;
    QMenu* markers_;
    const Extras extras_;
    bool showsControls_ = true;
    double timelineShare_ = 0.5; ///< of the height, until the user drags the divider
};

} // namespace mien
