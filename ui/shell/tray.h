#pragma once

#include "ui/services/preferences.h"

#include <QMenu>
#include <QSystemTrayIcon>

namespace mien {

/// The icon through which Mien goes on watching while its window is closed, if the user has chosen that.
class Tray : public QObject {
    Q_OBJECT

public:
    explicit Tray(Preferences& preferences);

    /// Checkable.
    QAction* const stay;

    /// Never without an icon on the desktop, or Mien would watch unseen.
    bool takesWindow() const { return stay->isChecked() && QSystemTrayIcon::isSystemTrayAvailable(); }

Q_SIGNALS:
    void windowWanted();
    void quitWanted();

private:
    void showIcon(bool isShown);

    std::unique_ptr<QMenu> menu_;
    std::unique_ptr<QSystemTrayIcon> icon_;
};

} // namespace mien
