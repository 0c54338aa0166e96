#pragma once

#include "ui/video/recorder.h"

class QAction;

namespace mien {

/// Snapshots, recording and hiding faces: all that leads to a picture that may be shared.
class OutputActions : public QObject {
    Q_OBJECT

public:
    OutputActions(Feed& feed, QWidget* window);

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

    Feed& feed_;
    QWidget* window_;
    Recorder recorder_;
    Worker worker_;
};

} // namespace mien
