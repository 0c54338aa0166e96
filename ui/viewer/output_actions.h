#pragma once

#include "ui/shell/viewer_parts.h"
#include "ui/viewer/camera_sender.h"
#include "ui/viewer/recorder.h"

class QAction;

namespace mien {

/// Snapshots, recording, the virtual camera and hiding faces: all that shares the live picture.
class OutputActions : public QObject {
    Q_OBJECT

public:
    OutputActions(ViewerParts& parts, QWidget* window);

    QAction* const snapshot;
    QAction* const record;
    QAction* const blur;
    QAction* const send;
    QAction* const sendOverlay;

Q_SIGNALS:
    void announced(const QString& message);

private:
    void takeSnapshot();
    void showState();

    ViewerParts& parts_;
    QWidget* window_;
    Recorder recorder_;
    CameraSender sender_;
    SerialPool pool_;
};

} // namespace mien
