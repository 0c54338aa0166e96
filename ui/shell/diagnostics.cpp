#include "ui/shell/diagnostics.h"

#include "vision/base/log.h"
#include "vision/media/library_reports.h"

#include <QGuiApplication>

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

} // namespace mien
