#include "app/camera_setup.h"

#include "app/console.h"
#include "ui/services/settings_file.h"
#include "vision/base/log.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QTimer>

#include <clocale>

namespace mien {

void waitForKeyring(const std::function<void(QObject* context, const std::function<void()>& done)>& ask) {
    if (!QCoreApplication::instance()) {
        qInstallMessageHandler([](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
            logLibraryMessage("Qt", message.toStdString());
        });
        static std::string program = "mien";
        static std::array arguments{program.data(), static_cast<char*>(nullptr)};
        static int count = 1;
        static const QCoreApplication application(count, arguments.data());
        std::setlocale(LC_ALL, "C"); // Qt has just adopted the user's
    }
    QTimer waker;
    waker.start(100);
    bool isDone = false;
    ask(&waker, [&] { isDone = true; });
    for (const QDeadlineTimer deadline(std::chrono::minutes(1)); !isDone;) {
        if (interruption().stop_requested())
            throw Cancelled();
        if (deadline.hasExpired())
            throw Error("The keyring doesn't answer. Unlock it, or give passwords in the environment.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

std::vector<SavedCamera> loadSavedCameras() {
    std::vector<SavedCamera> cameras = SavedCamera::all();
    if (const std::optional<Error> damage = settingsFile::damage()) {
        tell(damage->what());
        return cameras;
    }
    try {
        for (SavedCamera& camera : cameras) {
            if (!camera.exposesSecrets())
                continue;
            waitForKeyring([&](QObject* context, const std::function<void()>& done) {
                camera.moveSecrets(context, [&, done](const SavedCamera& saved, const Error& news) {
                    camera = saved;
                    tell(news.what());
                    done();
                });
            });
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& timeout) { // the keyring is locked, but these cameras work without it
        tell(timeout.what());
    }
    return cameras;
}

} // namespace mien
