#pragma once

#include "ui/editor/editor_launcher.h"

#include <QPointer>
#include <QWidget>

namespace mien {

class EmptyState;

/// The main window's page for starting editors and returning to them. Each editor has its own window, so that a camera
/// can keep running beside it.
class EditorPage : public QWidget {
    Q_OBJECT

public:
    EditorPage(EditorLauncher& launcher, const Feed& feed);

private:
    void listLinks();

    EditorLauncher& launcher_;
    const Feed& feed_;
    EmptyState* state_ = nullptr;
    QList<QPointer<QWidget>> editors_;
    QList<QAction*> links_;
};

} // namespace mien
