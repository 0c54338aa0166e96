#pragma once

#include "ui/common/jobs.h"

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

    Jobs jobs_;
};

/// Versions, CPU kernels, camera modes and recent log messages, in English and without names or passwords. It queries
/// camera drivers and may block, so the window calls it in the background.
QString diagnosticsReport();

} // namespace mien
