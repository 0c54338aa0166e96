#include "ui/common/tool_bar.h"

#include <QLayout>
#include <QMenu>
#include <QToolButton>

namespace mien {

ToolBar::ToolBar(const QString& title, const QString& objectName) : QToolBar(title) {
    setObjectName(objectName);
    setMovable(false);
    setIconSize({20, 20});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

void ToolBar::addMenu(QMenu* menu) {
    addAction(menu->menuAction());
    qobject_cast<QToolButton*>(widgetForAction(menu->menuAction()))->setPopupMode(QToolButton::InstantPopup);
}

void ToolBar::addStretch() {
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(gap);
}

void ToolBar::resizeEvent(QResizeEvent* event) {
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    layout()->invalidate();
    if (sizeHint().width() > width())
        setToolButtonStyle(Qt::ToolButtonIconOnly);
    QToolBar::resizeEvent(event);
}

} // namespace mien
