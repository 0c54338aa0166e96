#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/services.h"
#include "tests/support/stream_server.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

namespace {

/// Each as "event camera name", in alphabetical order.
QStringList storyOf(const Run& run) {
    QStringList lines;
    for (const QJsonObject& event : run.records())
        lines << QString("%1 %2 %3")
                     .arg(event["event"].toString(), event["camera"].toString(), event["name"].toString())
                     .trimmed();
    lines.sort();
    return lines;
}

bool hasArrival(const QString& output) {
    return output.contains("arrived");
}

} // namespace

class WatchTest : public QObject, ProgramUser {
    Q_OBJECT

    fs::path clip_ = writeVideo(files_ / "a=b.mp4", sideBySide, 50);

    Gallery gallery() const { return {home_.value() / "mien/gallery.db", Access::Write}; }

private Q_SLOTS:
    void init() {
        startAfresh();
        gallery().add(std::array{enrolmentOf(Who::Hopper)});
    }

    void filesAreWatchedToTheirEndAndTheirHooks() {
        fs::permissions(files_.write("hook", "#!/bin/sh\nsleep 0.1; tee -a heard\n"), fs::perms::owner_all);
        const Run run = mien({"watch", "door=a=b.mp4", "a=b.mp4", "--exec", "./hook"});
        QCOMPARE(run.status, 0);
        QCOMPARE(storyOf(run),
                 QStringList({"arrived a=b.mp4", "arrived a=b.mp4 Hopper", "arrived door", "arrived door Hopper",
                              "left a=b.mp4", "left a=b.mp4 Hopper", "left door", "left door Hopper"}));
        MIEN_AT_MOST(run.records().at(0)["time"].toDouble(), 0.5);
        QCOMPARE(toQString(readFile(files_ / "heard")), run.output);
    }

    void whatCantWorkIsRefusedByName() {
        writePhoto(files_ / "photo.jpg", scene({}));
        for (const auto& [arguments, status, words] :
             std::vector<std::tuple<std::vector<std::string>, int, const char*>>{
                 {{"watch"}, 2, "cameras --save"},
                 {{"watch", "photo.jpg"}, 1, "photo.jpg is a photo"},
                 {{"watch", "absent.mp4"}, 1, "absent.mp4"},
                 {{"watch", "a b=demo", "A-B=demo"}, 1, "must differ"},
                 {{"watch", "demo", "--exec", "echo hello"}, 1, "no arguments"},
                 {{"watch", "demo", "--mqtt", "http://me:secret@127.0.0.1"}, 1, "not a broker's address"},
                 {{"cameras", "--save", "x=a=b.mp4"}, 1, "not a camera or a stream"},
                 {{"cameras", "--forget", "x"}, 1, "No saved camera"},
                 {{"visits", "demo", "--by-day"}, 2, "need --stored"},
                 {{"visits", "--stored", "--from", "yesterday"}, 2, "not a date"},
                 {{"gallery", "keep-strangers", "1"}, 1, "longer than visits"}}) {
            const Run run = mien(arguments);
            MIEN_CONTAINS(run.errors, words);
            QCOMPARE(run.status, status);
            QVERIFY(run.output.isEmpty() && !run.errors.contains("secret"));
        }
        QCOMPARE(shell("\"$0\" watch demo >/dev/full").status, 1);
    }

    void anOutageIsToldAndKeptAndTheGalleryIsFollowed() {
        // Her portrait fills the picture, since one with its edges in view is a print, and no attendance.
        StreamServer door(StreamServer::Protocol::Http, portrait(Who::Collins));
        door.behaviour = StreamServer::Behaviour::Drop;
        gallery().setVisitDays(7);
        bool isEnrolled = false;
        const Run run = mien({"watch", "door=" + door.url()}, [&](const QString& output) {
            if (output.contains("camera-down"))
                door.behaviour = StreamServer::Behaviour::Serve;
            if (hasArrival(output) && !std::exchange(isEnrolled, true))
                gallery().add(std::array{enrolmentOf(Who::Collins)});
            return output.contains("named");
        });
        QCOMPARE(run.status, 0);
        QCOMPARE(storyOf(run), QStringList({"arrived door", "camera-down door", "camera-up door", "left door Collins",
                                            "named door Collins"}));
        QVERIFY(QDateTime::fromString(run.records().at(0)["time"].toString(), Qt::ISODate).isValid());

        const auto rows = [&](std::vector<std::string> options) {
            options.insert(options.begin(), {"visits", "--stored"});
            return mien(options).output.replace(QRegularExpression("[-+:.T0-9]{4,}"), "#");
        };
        QCOMPARE(rows({}), "name,arrived,left,seconds\nCollins,#,#,#\n");
        QCOMPARE(rows({"--with-camera"}), "name,arrived,left,seconds,camera\nCollins,#,#,#,door\n");
        QCOMPARE(rows({"--outages"}), "camera,down,up,seconds\ndoor,#,#,#\n");
        QVERIFY(rows({"--by-day"}).startsWith("date,name,first,last,seconds\n#,Collins,#,#,#\n"));
        QCOMPARE(rows({"--by-day", "--to", "2020-01-01"}), "date,name,first,last,seconds\n");
    }

    void passwordsComeFromTheKeyringOrTheEnvironment() {
        StreamServer door(StreamServer::Protocol::Rtsp, scene({{Who::Hopper, {300, 180}}}));
        door.behaviour = StreamServer::Behaviour::Refuse;
        MIEN_CONTAINS(mien({"cameras", "--save", "Front door=" + door.url("me:right@")}).errors,
                      "MIEN_PASSWORD_FRONT_DOOR");
        QCOMPARE(mien({"cameras", "--saved"}).output, toQString("Front door\t" + door.url() + '\n'));
        const Run refused = mien({"watch", "Front door", "a=b.mp4"});
        MIEN_CONTAINS(refused.errors, "MIEN_PASSWORD_FRONT_DOOR");
        QCOMPARE(refused.status, 1);
        QVERIFY(storyOf(refused).contains("camera-down Front door") &&
                storyOf(refused).contains("left a=b.mp4 Hopper"));
        QCOMPARE(door.connections.load(), 0);

        Mosquitto mosquitto("p@ss/word");
        mosquitto.start();
        environment_.insert("MIEN_PASSWORD_FRONT_DOOR", "right");
        environment_.insert("MIEN_MQTT_PASSWORD", "p@ss/word");
        const QStringList story{"arrived Front door Hopper", "left Front door Hopper"};
        QCOMPARE(storyOf(mien({"watch", "--mqtt", mosquitto.url("me@")}, hasArrival)), story);
        MIEN_SOON(mosquitto.heard().filter("mien/front_door/event {").size() == 2);

        const Keyring keyring;
        environment_.insert("DBUS_SESSION_BUS_ADDRESS", keyring.address());
        environment_.insert("XDG_CURRENT_DESKTOP", "GNOME");
        QCOMPARE(mien({"cameras", "--save", "Front door=" + door.url("me@")}).errors, "");
        environment_.remove("MIEN_PASSWORD_FRONT_DOOR");
        QCOMPARE(storyOf(mien({"watch", "Front door"}, hasArrival)), story);
        QVERIFY(!toQString(readFile(home_.value() / "config/mien/mien.conf")).contains("right"));
        QCOMPARE(mien({"cameras", "--forget", "Front door"}).errors, "");
        QCOMPARE(mien({"watch"}).status, 2);
    }

    void visitsThatCannotBeStoredFailTheRun() {
        const StreamServer door(StreamServer::Protocol::Rtsp, scene({{Who::Hopper, {300, 180}}}));
        gallery().setVisitDays(1);
        Database(gallery().file(), Database::Mode::ReadWrite)
            .execute("CREATE TRIGGER refusal BEFORE INSERT ON visits BEGIN SELECT RAISE(ABORT, 'refused'); END");
        const Run run = mien({"watch", door.url()}, hasArrival);
        MIEN_CONTAINS(run.errors, "tries again");
        MIEN_CONTAINS(run.errors, "1 visit couldn't be stored");
        QCOMPARE(run.status, 1);
        QCOMPARE(storyOf(run).size(), 2);
    }

    void aBrokerLearnsOfACrash() {
        Mosquitto mosquitto;
        mosquitto.start();
        Daemon watching;
        watching.setProcessEnvironment(environment_);
        watching.start(MIEN_PROGRAM, {"watch", "demo", "--mqtt", toQString(mosquitto.url())});
        MIEN_SOON(mosquitto.retained("mien/status") == "online");
        watching.kill();
        MIEN_SOON(mosquitto.retained("mien/status") == "offline");
    }
};

QTEST_GUILESS_MAIN(WatchTest)
#include "watch_test.moc"
