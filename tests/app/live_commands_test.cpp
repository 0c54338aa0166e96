#include "tests/support/sample_user.h"
#include "tests/support/stream_server.h"
#include "vision/gallery/gallery.h"

using namespace mien;
using namespace mien::test;
namespace fs = std::filesystem;

/// Commands on streams and pipes, and how signals end them.
class LiveCommandsTest : public QObject, SampleUser {
    Q_OBJECT

private Q_SLOTS:
    void init() { startAfresh(); }

    void ctrlCLeavesCompleteOutput() {
        const StreamServer server(StreamServer::Protocol::Http, scene(sideBySide(0)));
        const Run run = mien({"analyze", server.url("me:hunter2@"), "--render", "live.mp4"},
                             [](const QString& printed) { return printed.count('\n') > 5; });
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.endsWith("}\n") && !(run.output + run.errors).contains("hunter2"));
        QCOMPARE(std::ssize(readAll(files_ / "live.mp4")), run.records().size());

        mien({"enroll", "Grace", hopper_});
        mien({"gallery", "keep-visits", "7"});
        const auto isStored = [&](const QString&) {
            return !Gallery(*home_ / "mien/gallery.db", Access::Read).visits.during().empty();
        };
        const Run visits = mien({"visits", server.url()}, isStored);
        QCOMPARE(visits.status, 0);
        MIEN_CONTAINS(visits.output, "\nGrace,2");
        // The two arrive in the same frame, so either may be listed first.
        const auto rowsOf = [](const Run& printed) {
            QStringList rows = printed.output.split('\n');
            rows.sort();
            return rows;
        };
        QCOMPARE(rowsOf(mien({"visits", "--stored"})), rowsOf(visits));
    }

    void liveCommandsStopNamingSomeoneWhoIsErased() {
        for (const std::string command : {"analyze", "visits"}) {
            const StreamServer server(StreamServer::Protocol::Http, scene({{Who::Hopper, {320, 180}}}));
            mien({"enroll", "Grace", hopper_});
            mien({"gallery", "keep-visits", "7"});
            const auto stored = [&] { return Gallery(*home_ / "mien/gallery.db", Access::Read).visits.during(); };
            bool isErased = false;
            const Run run = mien({command, server.url()}, [&](const QString& printed) {
                if (!isErased && (printed.contains("Grace") || !stored().empty()))
                    isErased = mien({"gallery", "remove", "Grace"}).status == 0;
                return isErased && (printed.right(2000).contains("\"name\":null") || !stored().empty());
            });
            QCOMPARE(run.status, 0);
            QVERIFY(isErased);
            if (command == "visits")
                QVERIFY(!run.output.contains("Grace") && run.output.contains("\n,2"));
            else
                QVERIFY(run.face(static_cast<int>(run.records().size()) - 1)["name"].isNull());
        }
    }

    void severalLiveInputsAreAnalysedSideBySide() {
        const StreamServer first(StreamServer::Protocol::Http, scene({}));
        const StreamServer second(StreamServer::Protocol::Http, scene({}));
        const std::vector<std::string> inputs{first.url(), second.url(), hopper_};
        const auto hasAll = [&](const QString& printed) {
            return std::ranges::all_of(inputs,
                                       [&](const std::string& input) { return printed.contains(toQString(input)); });
        };
        const Run run = mien({"analyze", inputs[0], inputs[1], inputs[2]}, hasAll);
        QCOMPARE(run.status, 0);
        QVERIFY(hasAll(run.output));
        for (const QJsonObject& record : run.records())
            QVERIFY(record.contains("faces"));
    }

    void aLiveInputThatNeverWorksEndsTheCommand() {
        StreamServer server(StreamServer::Protocol::Http, scene({}));
        server.behaviour = StreamServer::Behaviour::Refuse;
        for (const Run& run : {mien({"analyze", server.url()}), mien({"visits", server.url()}),
                               mien({"analyze", server.url(), "--render", "never.mp4"})}) {
            QCOMPARE(run.status, 1);
            QCOMPARE(run.errors.count("wants a user name"), 1);
        }
        QVERIFY(!fs::exists(files_ / "never.mp4"));
    }

    void standardInputIsReadLikeAFile() {
        convertVideo(clip_, {"-c", "copy"}, files_ / "clip.ts");
        convertVideo(clip_, {"-c", "copy"}, files_ / "index-last.mp4");
        for (const QString name : {"pair.png", "hopper.jpg", "clip.ts", "index-last.mp4"}) {
            const QString expected = mien({"analyze", name.toStdString()}).output.replace(name, "-");
            QCOMPARE(shell("cat " + name + R"( | "$0" analyze -)").output, expected);
            QCOMPARE(shell(R"("$0" analyze - <)" + name).output, expected);
        }
        QCOMPARE(shell(R"(cat clip.ts | "$0" blur - piped.mp4 && cat hopper.jpg | "$0" enroll Grace -)").status, 0);
        QCOMPARE(readAll(files_ / "piped.mp4").size(), 45U);
        MIEN_CONTAINS(shell(R"(true | "$0" analyze -)").errors, "Standard input is empty");
    }

    void oneSignalEndsACommandThatIsBlockedOnAPipe() {
        // Neither pipe is ever read, written or closed. 137 would be the kill that follows.
        QCOMPARE(
            shell(R"(mkfifo in; exec 3<>in; timeout --foreground --preserve-status -k 60 2 "$0" analyze - <&3)").status,
            1);
        QCOMPARE(shell(R"(mkfifo out; exec 3<>out; head -c 65536 /dev/zero >&3
                          timeout --foreground --preserve-status -k 60 3 "$0" analyze demo >&3 2>&3)")
                     .status,
                 1);
    }

    void aRecordingSurvivesTwoSignalsAtOnceAndAKill() {
        const QString start =
            R"("$0" analyze demo --render $file >lines & until grep -qs '"time":[3-9]' lines; do sleep 0.1; done; )";
        QCOMPARE(shell("file=ended.mp4; rm -f lines; " + start + "kill $!; sleep 0.001; kill $!; wait $!").status, 0);
        QVERIFY(readAll(files_ / "ended.mp4").back().seconds > 2);
        shell("file=killed.mp4; rm -f lines; " + start + "kill -9 $!");
        const std::unique_ptr<Source> source = openSource(files_ / "killed.mp4");
        source->seek(0.9);
        QVERIFY(source->read({}));
    }

    void aFileOverHttpEndsTheCommand() {
        const WebServer server(WebServer::filesIn(files_.path()));
        const Run run = mien({"analyze", server.url("/clip.mp4")});
        QCOMPARE(run.status, 0);
        QVERIFY(!run.records().isEmpty() && run.records().size() <= 45);
    }
};

QTEST_GUILESS_MAIN(LiveCommandsTest)
#include "live_commands_test.moc"
