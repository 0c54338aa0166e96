#include "ui/shell/navigation.h"

#include "ui/common/icons.h"

namespace mien {

Navigation::Navigation(QAction* settings) : QToolBar(tr("Places")), group_(new QActionGroup(this)) {
    setObjectName("places");
    setMovable(false);
    setIconSize({24, 24});
    setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    const auto add = [this](Place place, const QString& icon, const QString& text) {
        QAction* action = group_->addAction(addAction(iconOf(icon), text, this, [=, this] { Q_EMIT chosen(place); }));
        action->setObjectName("place-" + icon);
        action->setCheckable(true);
        action->setShortcut(Qt::ALT | static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(place)));
        action->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    };
    add(Place::Viewer, "camera", tr("V&iewer"));
    add(Place::People, "person", tr("P&eople"));
    add(Place::Visits, "visits", tr("&Visits"));
    add(Place::Photos, "photos", tr("P&hotos"));
    add(Place::Editor, "blur", tr("E&ditor"));
    add(Place::History, "history", tr("Histor&y"));
    add(Place::Cameras, "door-camera", tr("&Cameras"));
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    addWidget(gap);
    addAction(settings);
    int width = 4 * fontMetrics().height();
    for (QAction* action : places() + QList{settings})
        width = std::max(width, widgetForAction(action)->sizeHint().width());
    for (QAction* action : places() + QList{settings})
        widgetForAction(action)->setMinimumSize(width, 38 + fontMetrics().height());
    setPlace(Place::Viewer);
}

} // namespace mien
