#include "ui/viewer/welcome_card.h"

#include "ui/common/icons.h"
#include "ui/common/messages.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace mien {

WelcomeCard::WelcomeCard(const GalleryService& gallery, bool& isWanted, const QList<QAction*>& ways) {
    setObjectName("welcome");
    QLabel* title = plainLabel(tr("Click a face, then name it"));
    title->setFont(bolder(font()));
    auto* close = new QToolButton;
    close->setIcon(iconOf("close"));
    close->setAutoRaise(true);
    close->setAccessibleName(tr("Close this hint"));
    close->setToolTip(close->accessibleName());
    auto* heading = new QHBoxLayout;
    heading->addWidget(title, 1);
    heading->addWidget(close);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 6);
    layout->setSpacing(0);
    layout->addLayout(heading);
    layout->addWidget(plainLabel(tr("Mien then knows that person again. Nothing leaves this computer.")));
    layout->addSpacing(4);
    for (QAction* way : ways) {
        auto* button = new QToolButton;
        button->setDefaultAction(way);
        button->setAutoRaise(true);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        layout->addWidget(button);
    }

    const auto showIfNeeded = [this, &gallery, &isWanted] { setVisible(isWanted && gallery.state().people.empty()); };
    connect(&gallery, &GalleryService::changed, this, showIfNeeded);
    connect(close, &QToolButton::clicked, this, [&isWanted, showIfNeeded] {
        isWanted = false;
        showIfNeeded();
    });
    hide(); // until the gallery has been read
}

void WelcomeCard::paintEvent(QPaintEvent* /*event*/) {
    QColor tint = palette().color(QPalette::Active, QPalette::Highlight);
    tint.setAlpha(36);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(tint);
    painter.drawRoundedRect(rect(), 6, 6);
}

} // namespace mien
