#pragma once

#include <QWidget>

class QAction;
class QBoxLayout;
class QLabel;

namespace mien {

/// The placeholder of an empty page: an icon, what the page is for, and buttons to get started.
class EmptyState : public QWidget {
public:
    EmptyState(const QString& icon, const QString& title, const QString& text, const QList<QAction*>& actions = {});

    void setText(const QString& title, const QString& text);
    /// Replaces the links under the buttons, such as recent folders.
    void setLinks(const QList<QAction*>& actions);

private:
    QLabel* title_;
    QLabel* text_;
    QBoxLayout* links_;
};

} // namespace mien
