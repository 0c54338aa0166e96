#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QToolButton>

namespace mien {

QAction* createAction(QObject* parent, const char* objectName, const QString& text,
                      const QList<QKeySequence>& shortcuts = {}, const QIcon& icon = {}, const QString& toolTip = {});
QAction* checkable(QAction* action);

QToolButton* toolButton(QAction* action);
/// Has no frame until the pointer is over it.
QToolButton* flatButton(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly);

/// A flat button with the menu's title, which opens it.
QToolButton* menuButton(QMenu* menu);

/// The buttons accept or reject `dialog` according to their roles.
QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons buttons);

QLineEdit* searchField(const QString& placeholder, const QString& accessibleName);

/// A widget with its stretch factor, or a nested layout.
struct BoxItem {
    BoxItem(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    BoxItem(QLayout* layout) : layout(layout) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

/// Without a parent, the layout is for nesting in another.
QBoxLayout* createRow(std::initializer_list<BoxItem> items, QWidget* parent = nullptr);
QBoxLayout* createColumn(std::initializer_list<BoxItem> items, QWidget* parent);

} // namespace mien
