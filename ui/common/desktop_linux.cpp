#include "ui/common/desktop.h"

#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDesktopServices>
#include <QUrl>

namespace mien {
namespace {

const QString portal = "org.freedesktop.portal.Desktop";
const QString portalPath = "/org/freedesktop/portal/desktop";
const QString portalSettings = "org.freedesktop.portal.Settings";
const QString appearance = "org.freedesktop.appearance";
const QString colourScheme = "color-scheme";

} // namespace

/// Without a bus address, libdbus would try to launch a bus of its own.
bool Desktop::isReachable() {
    return !qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS");
}

void Desktop::chooseWindowSystem() {
    // On Wayland, Qt draws a title bar only if it can load the system's OpenGL, which the archive's own Qt can't.
    std::error_code error;
    const bool bringsOwnQt = std::filesystem::exists(
        std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("qt.conf"), error);
    if (bringsOwnQt && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && !qEnvironmentVariableIsEmpty("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "xcb");
}

Desktop::Desktop() {
    if (!isReachable())
        return;
    qRegisterMetaType<QDBusVariant>(); // or the slot below is not found
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, portalPath, portalSettings, "SettingChanged", this,
                SLOT(adoptSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(portal, portalPath, portalSettings, "Read");
    question << appearance << colourScheme;
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        // "Read" wraps its value twice.
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            adoptSetting(appearance, colourScheme, reply.value().variant().value<QDBusVariant>());
    });
}

void Desktop::adoptSetting(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != appearance || key != colourScheme)
        return;
    prefersDark_ = value.variant().toUInt() == 1;
    Q_EMIT colourSchemeChanged();
}

void Desktop::showInFileManager(const std::filesystem::path& file) {
    const auto urlOf = [](const std::filesystem::path& path) { // in bytes, since a name need not be UTF-8
        std::error_code error;
        return "file://" + QByteArray(std::filesystem::absolute(path, error).c_str()).toPercentEncoding("/");
    };
    const auto openFolder = [folder = QUrl::fromEncoded(urlOf(file.parent_path()))] {
        QDesktopServices::openUrl(folder);
    };
    if (!isReachable())
        return openFolder();
    const QString service = "org.freedesktop.FileManager1";
    QDBusMessage message =
        QDBusMessage::createMethodCall(service, "/org/freedesktop/FileManager1", service, "ShowItems");
    message << QStringList{urlOf(file)} << "";
    auto* watcher = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(message));
    connect(watcher, &QDBusPendingCallWatcher::finished, watcher, [=] {
        watcher->deleteLater();
        if (watcher->isError())
            openFolder();
    });
}

void Desktop::notify(const QString& title) {
    if (!isReachable())
        return;
    const QString service = "org.freedesktop.Notifications";
    QDBusMessage message = QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
    // The title is plain text, unlike the body. "Transient" keeps the name out of the desktop's history.
    message << "Mien" << 0U << "mien" << title << "" << QStringList() << QVariantMap{{"transient", true}} << -1;
    QDBusConnection::sessionBus().asyncCall(message);
}

} // namespace mien
