#pragma once

#include <QToolBar>

namespace mien {

/// A toolbar that shows its buttons' texts while they all fit, and otherwise only their icons.
class ToolBar : public QToolBar {
public:
    ToolBar(const QString& title, const QString& objectName);

    /// Adds a button that opens the menu.
    void addMenu(QMenu* menu);
    /// Later items go to the far end.
    void addStretch();

protected:
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace mien
