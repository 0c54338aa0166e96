#include "ui/common/sole_window.h"

#include "ui/common/desktop.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace mien {

SoleWindow::SoleWindow(const std::string& setup)
    : service_("app.mien.Window.s" + QString::number(std::hash<std::string>()(setup), 16)) {
    if (!Desktop::isReachable())
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    isFirst_ = bus.registerService(service_);
    if (isFirst_)
        bus.registerObject("/window", this, QDBusConnection::ExportScriptableSlots);
}

SoleWindow::~SoleWindow() {
    if (isFirst_ && Desktop::isReachable())
        QDBusConnection::sessionBus().unregisterService(service_);
}

bool SoleWindow::raiseEarlier() const {
    if (isFirst_)
        return false;
    QDBusMessage call = QDBusMessage::createMethodCall(service_, "/window", "app.mien.Window", "raise");
    call << qEnvironmentVariable("XDG_ACTIVATION_TOKEN");
    return QDBusConnection::sessionBus().call(call, QDBus::Block, 5000).type() == QDBusMessage::ReplyMessage;
}

void SoleWindow::raise(const QString& token) {
    if (!token.isEmpty())
        qputenv("XDG_ACTIVATION_TOKEN", token.toUtf8());
    Q_EMIT wanted();
}

} // namespace mien
