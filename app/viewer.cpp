#include "app/commands.h"
#include "app/console.h"
#include "ui/common/desktop.h"
#include "ui/common/sole_window.h"
#include "ui/common/text.h"
#include "ui/services/settings_file.h"
#include "ui/shell/main_window.h"
#include "vision/base/log.h"
#include "vision/media/input_file.h"
#include "vision/media/opencv_io.h"

#include <QApplication>

#include <clocale>

namespace mien {

int runViewer(const SharedOptions& shared, const std::string& source) {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw Error("There is no display for the viewer. \"mien --help\" lists the commands that need none.");

    if (source == standardInput)
        wholeFileOf(source); // so that it can be wound back and played again
    openCvIo();              // loads OpenCV's codecs now, which could otherwise stall or fail in the middle of a paint

    Desktop::chooseWindowSystem();
    std::string program = "mien";
    std::array arguments{program.data(), static_cast<char*>(nullptr)};
    int count = 1;
    QApplication application(count, arguments.data());
    // Qt has just adopted the user's locale, in which C libraries would read and write 1.5 as 1,5.
    std::setlocale(LC_NUMERIC, "C");
    ensureFonts();
    Text::installTranslations();
    // Not earlier: Qt's own handler is the one that says why a display can't be used.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
        logLibraryMessage("Qt", message.toStdString());
        if (type == QtFatalMsg)
            tell(message.toStdString());
    });
    QApplication::setApplicationName("Mien");
    QApplication::setApplicationVersion(MIEN_VERSION);
    QApplication::setDesktopFileName("mien");

    const SoleWindow sole(settingsFile::path() + '\n' + std::filesystem::absolute(shared.gallery).string());
    if (source.empty() && sole.raiseEarlier()) {
        tell("Mien is running already, so its window was raised.");
        return 0;
    }
    MainWindow window({.source = source,
                       .cameraMode = shared.cameraMode,
                       .gallery = shared.gallery,
                       .expressionModel = shared.expressionModel,
                       .detector = shared.detector,
                       .minFace = shared.minFace,
                       .strictness = shared.strictness});
    window.show();
    QObject::connect(&sole, &SoleWindow::wanted, &window, &MainWindow::comeForward);
    const std::stop_callback onInterrupt(
        interruption(), [&] { QMetaObject::invokeMethod(&window, &MainWindow::interrupt, Qt::QueuedConnection); });
    return QApplication::exec();
}

} // namespace mien
