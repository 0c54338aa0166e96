#pragma once

#include "ui/playback/feed.h"
#include "ui/services/view_settings.h"
#include "ui/viewer/camera_sender.h"
#include "ui/viewer/recorder.h"

class QAction;

namespace mien {

/// Snapshots, recording, the virtual camera and hiding faces: all that shares the live picture.
class OutputActions : public QObject {
    Q_OBJECT

public:
    OutputActions(Feed& feed, ViewSettings& settings, QWidget* window);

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

    Feed& feed_;
    ViewSettings& settings_;
    QWidget* window_;
    Recorder recorder_;
    CameraSender sender_;
    Jobs jobs_;
};

} // namespace mien
