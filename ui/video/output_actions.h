#pragma once

#include "ui/video/recorder.h"
#include "ui/viewer_parts.h"

class QAction;

namespace mien {

/// Snapshots, recording and hiding faces: all that leads to a picture that may be shared.
class OutputActions : public QObject {
    Q_OBJECT

public:
    OutputActions(ViewerParts& parts, QWidget* window);

    QAction* const snapshot;
    QAction* const record;
    QAction* const blur;
    QAction* const saveBlurred;

Q_SIGNALS:
    void announced(const QString& message);

private:
    void takeSnapshot();
    void askToSaveBlurred();
    void showState();

    ViewerParts& parts_;
    QWidget* window_;
    Recorder recorder_;
    SerialPool pool_;
};

} // namespace mien
