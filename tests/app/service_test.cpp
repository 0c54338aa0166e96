// `mien watch` on the saved cameras, as the service runs it.
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/services.h"
#include "tests/support/stream_server.h"

#include <csignal>

using namespace mien;
using namespace mien::test;

namespace {

class Service : public Daemon {
public:
    Service(const QProcessEnvironment& environment, const QStringList& options = {}) {
        setProcessEnvironment(environment);
        start(MIEN_PROGRAM, QStringList("watch") + options);
    }

    /// Each event so far as "event camera name".
    QStringList story() {
        output_ += readAllStandardOutput();
        QStringList lines;
        for (const QJsonObject& event : Run{0, output_.left(output_.lastIndexOf('\n') + 1), {}}.records())
            lines << QStringList{event["event"].toString(), event["camera"].toString(), event["name"].toString()}.join(
                ' ');
        return lines;
    }

    QString messages() { return messages_ += readAllStandardError(); }

private:
    QString output_;
    QString messages_;
};

} // namespace

class ServiceTest : public QObject, ProgramUser {
    Q_OBJECT

    Gallery gallery() const { return {home_.value() / "mien/gallery.db", Access::Write}; }

private Q_SLOTS:
    void init() {
        startAfresh();
        gallery().add(std::array{enrolmentOf(Who::Hopper), enrolmentOf(Who::Collins)});
    }

    void itFollowsTheSettingsAndNoChangeDisturbsAnotherCamera() {
        const StreamServer door(StreamServer::Protocol::Http, Framing{1}.applyTo(scene(sideBySide(0))));
        const StreamServer yard(StreamServer::Protocol::Http, scene({{Who::Hopper, {300, 180}}}));
        QCOMPARE(mien({"cameras", "--save", "yard=" + yard.url()}).status, 0);
        Service service(environment_);
        MIEN_SOON(service.story() == QStringList{"arrived yard Hopper"});

        mien({"cameras", "--save", "door=" + door.url(), "--rotate", "270", "--zone", "0,0 0.5,0 0.5,1 0,1"});
        MIEN_SOON(service.story().contains("arrived door Collins"));
        QVERIFY(!service.story().contains("arrived door Hopper"));
        MIEN_CONTAINS(mien({"cameras", "--set", "door", "--zone", "none"}).output,
                      "rotation\t270\naspect\tnone\nzones\tnone");
        MIEN_SOON(service.story().contains("arrived door Hopper"));
        QVERIFY(service.story().filter("left").isEmpty());
        QCOMPARE(door.connections.load(), 1);

        mien({"cameras", "--forget", "door"});
        MIEN_SOON(service.story().filter("left door").size() == 2);
        QCOMPARE(service.story().filter("yard").size(), 1);
        QCOMPARE(yard.connections.load(), 1);
    }

    void aSecondWatcherWaitsAndTakesOverFromOneThatDies() {
        const StreamServer door(StreamServer::Protocol::Http, scene({{Who::Hopper, {300, 180}}}));
        mien({"cameras", "--save", "door=" + door.url()});
        Service first(environment_);
        MIEN_SOON(!first.story().isEmpty());
        Service second(environment_);
        MIEN_SOON(second.messages().contains("Another Mien is watching door"));
        QVERIFY(second.story().isEmpty() && door.connections == 1);
        first.kill();
        MIEN_SOON(second.story() == QStringList{"arrived door Hopper"});
    }

    void aBadZoneIsRefusedAndNeverWatchedAsTheWholePicture() {
        const StreamServer door(StreamServer::Protocol::Http, scene({{Who::Hopper, {300, 180}}}));
        const Run refused = mien({"cameras", "--save", "door=" + door.url(), "--zone", "0,0 640,0 640,360"});
        QVERIFY(refused.status == 2 && refused.errors.contains("from 0 to 1") &&
                mien({"cameras", "--saved"}).output.isEmpty());
        home_.value().write("config/mien/mien.conf",
                            "[cameras]\n1\\name=door\n1\\address=" + door.url() + "\n1\\zones=left\n");
        const Run run = mien({"watch"});
        QVERIFY(run.status == 1 && run.errors.contains("The zone") && !run.output.contains("arrived"));
    }

    void picturesAndTheTimeWatchedAreStored() {
        const StreamServer door(StreamServer::Protocol::Http, scene({{Who::Hopper, {300, 180}}}));
        QCOMPARE(mien({"gallery", "keep-pictures", "on"}).status, 1);
        mien({"gallery", "keep-visits", "7"});
        QCOMPARE(mien({"gallery", "keep-pictures", "on"}).status, 0);
        const auto now = static_cast<double>(std::time(nullptr));
        gallery().uptimes.store({{now - 7200, now - 3600}, 1, "door"});
        mien({"watch", "door=" + door.url()}, [](const QString& output) { return output.contains("arrived"); });
        const StoredVisit visit = gallery().visits.during().at(0);
        QVERIFY(gallery().pictures.of(visit.id).size() > 1000);
        const QStringList gaps = mien({"visits", "--stored", "--gaps"}).output.trimmed().split('\n');
        QVERIFY(gaps.size() == 2 && std::abs(gaps[1].section(',', 2).toDouble() - 3630) < 31);

        gallery().overrule(visit.id, false);
        const Run plain = mien({"visits", "--stored"});
        QVERIFY(plain.output.contains("Hopper") && plain.errors.contains("--with-prints"));
        QVERIFY(!mien({"visits", "--stored", "--by-day"}).output.contains("Hopper"));
        QVERIFY(mien({"visits", "--stored", "--with-strangers", "--with-prints"}).output.endsWith(",,1\n"));
    }

    void aConnectionThatHungCannotLeaveMienOffline() {
        Mosquitto mosquitto;
        mosquitto.start();
        const QStringList options{"demo", "--mqtt", toQString(mosquitto.url())};
        Service hung(environment_, options);
        MIEN_SOON(mosquitto.retained("mien/status") == "online");
        kill(static_cast<pid_t>(hung.processId()), SIGSTOP);
        mien({"gallery", "publish", "Hopper", "on"});
        const Service fresh(environment_, options);
        const bool isBack = QTest::qWaitFor([&] { return !mosquitto.retained("mien/people/#").isEmpty(); }, 30'000);
        hung.kill();
        hung.waitForFinished();
        QVERIFY(isBack);
        mien({"gallery", "remove", "Hopper"});
        MIEN_SOON(mosquitto.retained("mien/people/#").isEmpty());
        QCOMPARE(mosquitto.retained("mien/status"), "online");
    }
};

QTEST_GUILESS_MAIN(ServiceTest)
#include "service_test.moc"
