#pragma once

#include "ui/common/background.h"

#include <QMenu>

namespace mien {

/// The manual, the diagnostics and the credits.
class HelpMenu : public QMenu {
    Q_OBJECT

public:
    explicit HelpMenu(QWidget* window);

Q_SIGNALS:
    void announced(const QString& message);

private:
    void showAbout();
    void copyDiagnostics();

    SerialPool pool_;
};

} // namespace mien
