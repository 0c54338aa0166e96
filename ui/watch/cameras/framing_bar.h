#pragma once

#include "ui/watch/camera_wall.h"

#include <QWidget>

class QComboBox;

namespace mien {

class ZoneView;

/// The controls for one saved camera's rotation, aspect and zones. Each change is saved at once.
class FramingBar : public QWidget {
    Q_OBJECT

public:
    FramingBar(CameraWall& wall, ZoneView& view);

    QList<QAction*> zoneActions() const;
    /// An empty name disables it.
    void setCamera(const std::string& name);

Q_SIGNALS:
    void failed(const mien::Error& error);

private:
    void showState();
    void change(const std::function<void(Framing::Text&)>& edit);

    CameraWall& wall_;
    ZoneView& view_;
    std::string camera_;
    QComboBox* rotation_;
    QComboBox* aspect_;
    QAction* clear_;
};

} // namespace mien
