#include "ui/viewer/welcome_card.h"

#include "ui/common/controls.h"
#include "ui/common/icons.h"
#include "ui/common/messages.h"
#include "ui/common/painting.h"

namespace mien {

WelcomeCard::WelcomeCard(const GalleryService& gallery, bool& isWanted, const QList<QAction*>& actions) {
    setObjectName("welcome");
    QLabel* title = plainLabel(tr("Click a face, then name it"));
    title->setFont(bolder(font()));
    auto* close = new QToolButton;
    close->setIcon(iconOf("close"));
    close->setAutoRaise(true);
    close->setAccessibleName(tr("Close this hint"));
    close->setToolTip(close->accessibleName());

    QLabel* text = plainLabel(tr("Mien then knows that person again. Nothing leaves this computer."));
    QBoxLayout* layout = createColumn({createRow({{title, 1}, close}), text}, this);
    layout->setContentsMargins(10, 4, 4, 6);
    layout->setSpacing(0);
    layout->addSpacing(4);
    for (QAction* action : actions)
        layout->addWidget(flatButton(action, Qt::ToolButtonTextBesideIcon));

    const auto showIfNeeded = [this, &gallery, &isWanted] { setVisible(isWanted && gallery.state().people.empty()); };
    connect(&gallery, &GalleryService::changed, this, showIfNeeded);
    connect(close, &QToolButton::clicked, this, [&isWanted, showIfNeeded] {
        isWanted = false;
        showIfNeeded();
    });
    hide(); // until the gallery has been read
}

void WelcomeCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintPatch(painter, rect(), withAlpha(palette().color(QPalette::Active, QPalette::Highlight), 36));
}

} // namespace mien
