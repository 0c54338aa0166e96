#pragma once

#include "ui/editor/editor_launcher.h"

#include <QPointer>
#include <QWidget>

namespace mien {

class EmptyState;

/// The editor's place in the main window: the ways to start one, and to return to those that are open. Each has a
/// window of its own, so that a camera can go on beside it.
class EditorPage : public QWidget {
    Q_OBJECT

public:
    EditorPage(EditorLauncher& launcher, const Feed& feed);

private:
    void listWays();

    EditorLauncher& launcher_;
    const Feed& feed_;
    EmptyState* state_ = nullptr;
    QList<QPointer<QWidget>> editors_;
    QList<QAction*> links_;
};

} // namespace mien
