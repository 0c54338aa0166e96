#pragma once

#include "ui/watch/camera_wall.h"

#include <QMenu>

namespace mien {

/// Saves, forgets and picks cameras, and asks for their passwords.
class CamerasMenu : public QMenu {
    Q_OBJECT

public:
    CamerasMenu(CameraWall& wall, Feed& shown, QWidget* window);

    /// Checked while the grid is shown in place of one picture.
    QAction* const grid;

    /// Shows the grid if there are several cameras, and otherwise the only camera.
    void showAll();
    void enlarge(const std::string& name);
    void askToForget(const std::string& name);

Q_SIGNALS:
    /// The camera that was shown has been forgotten, and there is no other.
    void emptied();

private:
    void showAny();
    void rebuild();
    void showState();
    void offerToTurn(const std::string& name, int quarterTurns);
    void askToSave(bool asksForAddress);

    CameraWall& wall_;
    Feed& shown_;
    QAction* listEnd_;
    QAction* save_;
    QMenu* forget_;
    QList<QAction*> listed_;
};

} // namespace mien
