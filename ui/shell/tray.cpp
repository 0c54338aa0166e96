#include "ui/shell/tray.h"

#include "ui/common/controls.h"

namespace mien {

Tray::Tray(Preferences& preferences)
    : stay(checkable(createAction(this, "stayInTray", tr("&Keep Watching When Closed"), {}, {},
                                  tr("Closing the window leaves Mien in the tray")))) {
    connect(stay, &QAction::toggled, this,
            [this, &preferences](bool isOn) { showIcon(preferences.staysInTray = isOn); });
    stay->setChecked(preferences.staysInTray);
}

void Tray::showIcon(bool isShown) {
    icon_.reset();
    if (!isShown)
        return;
    menu_ = std::make_unique<QMenu>();
    menu_->addAction(tr("&Show Mien"), this, &Tray::windowWanted);
    menu_->addAction(tr("&Quit"), this, &Tray::quitWanted);
    icon_ = std::make_unique<QSystemTrayIcon>(QIcon(":/mien.png"));
    icon_->setToolTip(tr("Mien is running"));
    icon_->setContextMenu(menu_.get());
    connect(icon_.get(), &QSystemTrayIcon::activated, this, [this](QSystemTrayIcon::ActivationReason reason) {
        if (reason != QSystemTrayIcon::Context)
            Q_EMIT windowWanted();
    });
    icon_->show();
}

} // namespace mien
