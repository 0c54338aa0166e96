#pragma once

#include "ui/watch/camera_wall.h"

#include <QWidget>

namespace mien {

class VideoView;

/// All the saved cameras at once, as large as they fit.
class CameraGrid : public QWidget {
    Q_OBJECT

public:
    CameraGrid(CameraWall& wall, const Feed& shown);

Q_SIGNALS:
    void chosen(const std::string& camera);
    /// Emitted only for the camera that the window's feed follows.
    void framePainted(mien::Clock::time_point captured);

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    void rebuild();
    void caption();
    void arrange();

    CameraWall& wall_;
    std::vector<std::pair<std::string, VideoView*>> tiles_;
};

} // namespace mien
