#include "ui/common/controls.h"

#include <QDialog>
#include <QMenu>

namespace mien {
namespace {

QBoxLayout* withItems(QBoxLayout* box, std::initializer_list<BoxItem> items) {
    for (const BoxItem& item : items)
        item.widget ? box->addWidget(item.widget, item.stretch) : box->addLayout(item.layout);
    return box;
}

} // namespace

QAction* createAction(QObject* parent, const char* objectName, const QString& text,
                      const QList<QKeySequence>& shortcuts, const QIcon& icon, const QString& toolTip) {
    auto* action = new QAction(icon, text, parent);
    action->setObjectName(objectName);
    action->setShortcuts(shortcuts);
    action->setToolTip(toolTip);
    return action;
}

QAction* checkable(QAction* action) {
    action->setCheckable(true);
    return action;
}

QToolButton* toolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

QToolButton* flatButton(QAction* action, Qt::ToolButtonStyle style) {
    QToolButton* button = toolButton(action);
    button->setAutoRaise(true);
    button->setToolButtonStyle(style);
    return button;
}

QToolButton* menuButton(QMenu* menu) {
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setText(menu->menuAction()->iconText());
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons buttons) {
    auto* box = new QDialogButtonBox(buttons);
    QObject::connect(box, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(box, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return box;
}

QLineEdit* searchField(const QString& placeholder, const QString& accessibleName) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(accessibleName);
    field->setClearButtonEnabled(true);
    return field;
}

QBoxLayout* createRow(std::initializer_list<BoxItem> items, QWidget* parent) {
    return withItems(new QHBoxLayout(parent), items);
}

QBoxLayout* createColumn(std::initializer_list<BoxItem> items, QWidget* parent) {
    return withItems(new QVBoxLayout(parent), items);
}

} // namespace mien
