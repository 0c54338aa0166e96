#pragma once

#include <QToolBar>

namespace mien {

/// A window's tools, with their names while there is room for all of them, and else as icons.
class ToolBar : public QToolBar {
public:
    ToolBar(const QString& title, const QString& objectName);

    /// A button that opens the menu. It shows no name either if room is short.
    void addMenu(QMenu* menu);
    /// What follows goes to the far end.
    void addStretch();

protected:
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace mien
