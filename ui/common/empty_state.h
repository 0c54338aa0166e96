#pragma once

#include <QWidget>

class QAction;
class QBoxLayout;
class QLabel;

namespace mien {

/// What a page shows while it has nothing: a picture, what the page is for, and buttons to begin with.
class EmptyState : public QWidget {
public:
    EmptyState(const QString& icon, const QString& title, const QString& text, const QList<QAction*>& actions = {});

    void setText(const QString& title, const QString& text);
    /// Replaces those under the buttons, such as recent folders.
    void setLinks(const QList<QAction*>& actions);

private:
    QLabel* title_;
    QLabel* text_;
    QBoxLayout* links_;
};

/// It follows the action's text and state.
QWidget* buttonFor(QAction* action, bool isFlat = false);

} // namespace mien
