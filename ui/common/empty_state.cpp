#include "ui/common/empty_state.h"

#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

namespace mien {
namespace {

class LargeIcon : public QWidget {
public:
    explicit LargeIcon(QString name) : name_(std::move(name)) { setFixedSize(72, 72); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        drawIcon(painter, name_, rect(), palette().color(QPalette::PlaceholderText));
    }

private:
    QString name_;
};

/// The button follows the action's text, icon and enabled state.
QWidget* buttonFor(QAction* action, bool isFlat = false) {
    auto* button = new QPushButton;
    button->setFlat(isFlat);
    const auto follow = [=] {
        // Without the menu's shortcut letter, which the menu bar may have too.
        button->setText(Text::literal(QAction(action->text()).iconText()));
        button->setIcon(action->icon());
        button->setEnabled(action->isEnabled());
    };
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    follow();
    return button;
}

} // namespace

EmptyState::EmptyState(const QString& icon, const QString& title, const QString& text, const QList<QAction*>& actions)
    : title_(plainLabel(title)), text_(plainLabel(text)), links_(new QVBoxLayout) {
    title_->setFont(bolder(font(), 1.5));
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QAction* action : actions)
        buttons->addWidget(buttonFor(action));
    buttons->addStretch();

    auto* column = new QWidget;
    column->setMaximumWidth(40 * fontMetrics().height());
    auto* layout = new QVBoxLayout(column);
    layout->setSpacing(12);
    layout->addStretch(2);
    layout->addWidget(new LargeIcon(icon), 0, Qt::AlignHCenter);
    for (QLabel* label : {title_, text_}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addLayout(buttons);
    links_->setSpacing(0);
    layout->addLayout(links_);
    layout->addStretch(3);
    (new QHBoxLayout(this))->addWidget(column);
}

void EmptyState::setText(const QString& title, const QString& text) {
    title_->setText(Text::wrappable(title));
    text_->setText(Text::wrappable(text));
}

void EmptyState::setLinks(const QList<QAction*>& actions) {
    while (const std::unique_ptr<QLayoutItem> item{links_->takeAt(0)})
        item->widget()->deleteLater();
    for (QAction* action : actions)
        links_->addWidget(buttonFor(action, true), 0, Qt::AlignHCenter);
}

} // namespace mien
