#include "ui/shell/help_menu.h"

#include "ui/common/manual.h"
#include "ui/common/messages.h"
#include "ui/common/text.h"
#include "vision/analysis/analyzer.h"
#include "vision/base/log.h"
#include "vision/media/library_reports.h"

#include <QApplication>
#include <QClipboard>

namespace mien {

QString diagnosticsReport() {
    QString report =
        QString("Mien " MIEN_VERSION " on %1, Linux %2, %3\nQt %4%5\n")
            .arg(QSysInfo::prettyProductName(), QSysInfo::kernelVersion(), QSysInfo::currentCpuArchitecture(),
                 qVersion(), qGuiApp ? " on " + QGuiApplication::platformName() : QString());
    for (const std::vector<std::string>& lines : {describeSystem(), recentLog()})
        for (const std::string& line : lines)
            report += QString::fromStdString(line) + '\n';
    return report;
}

HelpMenu::HelpMenu(QWidget* window) : QMenu(tr("&Help"), window) {
    addAction(tr("&User Guide"), QKeySequence::HelpContents, this, [window] {
        Manual::open(window);
    })->setObjectName("manual");
    addAction(tr("Copy &Diagnostics"), this, &HelpMenu::copyDiagnostics)->setObjectName("diagnostics");
    addAction(tr("&About Mien"), this, &HelpMenu::showAbout)->setObjectName("about");
}

void HelpMenu::showAbout() {
    const QString text =
        tr("Mien %1\nReal-time face analysis that works offline, under the MIT licence.\n\n"
           "Strangers are stored only if you ask for that.\n\n"
           "Age, gender and expression are estimates. A photo held to the camera is recognised too, "
           "so Mien is not for logins or locks.\n\n"
           "The trained networks are those of face-api.js, MTCNN, dlib, MobileFaceNet, YuNet and MediaPipe.");
    const std::optional<Error> missing = noticeOfBasicBuild();
    showMessage(parentWidget(),
                text.arg(QApplication::applicationVersion()) + (missing ? "\n\n" + Text::of(*missing) : QString()),
                false)
        ->setPicture(QImage(":/mien.png"));
}

void HelpMenu::copyDiagnostics() {
    jobs_.run(diagnosticsReport, [this](const QString& report) {
        QGuiApplication::clipboard()->setText(report);
        Q_EMIT announced(tr("Copied, to paste into a bug report. It holds no names or passwords."));
    });
}

} // namespace mien
