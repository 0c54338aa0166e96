#pragma once

#include "ui/playback/face_choice.h"
#include "ui/playback/feed.h"

#include <QSplitter>

class QMenu;

namespace mien {

class FaceView;
class Timeline;
class TransportBar;

/// The picture, or the grid of cameras, with what moves through it: the transport bar, the timeline, and the zoom.
class ViewerPage : public QSplitter {
    Q_OBJECT

public:
    /// What other pages add to the viewer.
    struct Guests {
        QWidget* grid; ///< is shown in place of the picture while `showsGrid` is checked
        QAction* showsGrid;
        QWidget* steps; ///< a bar that moves through photos
        QList<QAction*> stepActions;
    };

    /// It takes the timeline and the guests' widgets for its children.
    ViewerPage(Feed& feed, FaceChoice& choice, Timeline* timeline, const Guests& guests);

    /// While the guest's bar is in use, the transport bar is hidden.
    void setStepping(bool isStepping);

    /// Without its frame it is only the picture. While it isn't current, its keys are free for another page.
    void setState(bool isCurrent, bool hasFrame);

    /// For the Source menu.
    QList<QAction*> movements() const;

    FaceView* const view;
    Timeline* const timeline;
    QMenu* const zoom;

private:
    void createZoomMenu();
    void arrange();

    const Feed& feed_;
    TransportBar* transport_;
    const Guests guests_;
    bool isStepping_ = false;
    bool hasFrame_ = true;
};

} // namespace mien
