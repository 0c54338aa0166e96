#include "tests/support/testing.h"
#include "ui/common/desktop.h"
#include "ui/common/file_dialogs.h"
#include "ui/common/sole_window.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDBusVirtualObject>
#include <QMimeDatabase>
#include <QProcess>
#include <QSignalSpy>

using namespace mien;
using namespace mien::test;

namespace {

/// The settings portal of a dark desktop, and its notification service.
class Services : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& bus) override {
        if (message.member() == "Notify")
            QMetaObject::invokeMethod(this, [this, message] { titles << message.arguments().at(3).toString(); });
        return bus.send(message.createReply(QVariant::fromValue(QDBusVariant(QVariant::fromValue(QDBusVariant(1U))))));
    }

    QStringList titles;
};

} // namespace

class DesktopTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    QProcess daemon_;
    Services services_;

private Q_SLOTS:
    void initTestCase() {
        const QString address = "unix:path=" + toQString(scratch_ / "bus");
        daemon_.start("dbus-daemon", {"--session", "--nofork", "--print-address", "--address", address});
        QVERIFY2(daemon_.waitForReadyRead(), "dbus-daemon did not start");
        qputenv("DBUS_SESSION_BUS_ADDRESS", address.toUtf8());
        QDBusConnection bus = QDBusConnection::connectToBus(address, "services");
        QVERIFY(bus.registerVirtualObject("/org/freedesktop", &services_, QDBusConnection::SubPath));
        QVERIFY(bus.registerService("org.freedesktop.portal.Desktop"));
        QVERIFY(bus.registerService("org.freedesktop.Notifications"));
    }

    void cleanupTestCase() {
        QDBusConnection::disconnectFromBus("services");
        daemon_.terminate();
        daemon_.waitForFinished();
    }

    void theColourSchemeIsReadAndFollowed() {
        const Desktop desktop;
        MIEN_SOON(desktop.prefersDark());
        QDBusMessage change = QDBusMessage::createSignal("/org/freedesktop/portal/desktop",
                                                         "org.freedesktop.portal.Settings", "SettingChanged");
        change << "org.freedesktop.appearance"
               << "color-scheme" << QVariant::fromValue(QDBusVariant(2U));
        QVERIFY(QDBusConnection("services").send(change));
        MIEN_SOON(!desktop.prefersDark());
    }

    void theDesktopEntryListsEveryFormatThatCanBeOpened() {
        const QStringList listed =
            toQString(readFile(MIEN_DESKTOP_ENTRY)).section("MimeType=", 1).section('\n', 0, 0).split(';');
        const auto isListed = [&](const QMimeType& type) { return listed.contains(type.name()); };
        int formats = 0;
        for (const QRegularExpressionMatch& pattern :
             QRegularExpression(R"(\*\.[a-z0-9]+\b)").globalMatch(FileDialogs::mediaFilter())) {
            const QList<QMimeType> types = QMimeDatabase().mimeTypesForFileName(pattern.captured().replace('*', 'a'));
            QVERIFY2(types.isEmpty() || std::ranges::any_of(types, isListed), qPrintable(pattern.captured()));
            formats += types.isEmpty() ? 0 : 1;
        }
        QVERIFY(formats > 25);
    }

    void aSecondLaunchRaisesTheFirstWindow() {
        const SoleWindow first("one gallery");
        const QSignalSpy raised(&first, &SoleWindow::wanted);
        QVERIFY(!first.raiseEarlier());
        for (const auto& [setup, status] : {std::pair("one gallery", 0), {"another gallery", 1}}) {
            QProcess second;
            second.start(QCoreApplication::applicationFilePath(), {"--launch", setup});
            MIEN_SOON(second.state() == QProcess::NotRunning);
            QCOMPARE(second.exitCode(), status);
        }
        QCOMPARE(raised.size(), 1);
    }

    void aNotificationArrives() {
        Desktop::notify("<b>Ada</b> has arrived");
        MIEN_SOON(services_.titles == QStringList{"<b>Ada</b> has arrived"});
    }
};

int main(int count, char** arguments) {
    const QCoreApplication application(count, arguments);
    if (count == 3 && arguments[1] == std::string("--launch"))
        return SoleWindow(arguments[2]).raiseEarlier() ? 0 : 1;
    DesktopTest test;
    return QTest::qExec(&test, count, arguments);
}

#include "desktop_test.moc"
