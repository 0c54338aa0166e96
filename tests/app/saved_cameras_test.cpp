#include "tests/support/loopback.h"
#include "tests/support/program.h"
#include "tests/support/services.h"

#include <random>

using namespace mien;
using namespace mien::test;

namespace {

const std::string twoCameras = "[cameras]\n"
                               "1\\address=rtsp://door/live\n"
                               "1\\name=Door\n"
                               "2\\address=rtsp://hall/live\n"
                               "2\\name=Hall\n"
                               "size=2\n";
const QString twoListed = "Door\trtsp://door/live\nHall\trtsp://hall/live\n";

std::string edited(const char* old, const std::string& text) {
    return std::string(twoCameras).replace(twoCameras.find(old), std::strlen(old), text);
}

} // namespace

class SavedCamerasTest : public QObject, ProgramUser {
    Q_OBJECT

    void writeSettings(const std::string& text) { home_.value().write("config/mien/mien.conf", text); }
    std::string settings() const { return readFile(home_.value() / "config/mien/mien.conf"); }
    Run saved() { return mien({"cameras", "--saved"}); }

    /// It refuses everyone, which ends a watch.
    static WebServer::Answer refusal() {
        return [](const std::string&) { return WebServer::reply("401 Unauthorized\r\nWWW-Authenticate: Basic"); };
    }

    bool isAskedFor(const WebServer& server, const std::string& text) {
        const int before = server.countRequestsWith(text);
        mien({"watch", "door"});
        return server.countRequestsWith(text) > before;
    }

    void use(const Keyring& keyring) {
        environment_.insert("DBUS_SESSION_BUS_ADDRESS", keyring.address());
        environment_.insert("XDG_CURRENT_DESKTOP", "GNOME");
    }

private Q_SLOTS:
    void init() { startAfresh(); }

    void camerasSavedAtOnceAreAllSavedUpToTheLimit() {
        const Run run = shell("for n in {1..20}; do \"$0\" cameras --save c$n=rtsp://cam/$n & done; wait");
        QCOMPARE(run.output.count("Saved"), 16);
        QCOMPARE(run.errors.count("at most 16"), 4);
        const QStringList lines = saved().output.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 16);
        for (const QString& line : lines)
            MIEN_CONTAINS(run.output, "Saved " + line.section('\t', 0, 0) + '.');
    }

    void aFileAsPeopleEditItIsReadWhole() {
        for (const std::string& text :
             {edited("size=2\n", ""), edited("size=2", "size=1"), edited("size=2", "size=many"),
              edited("[cameras]", "\xEF\xBB\xBF[cameras] ; mine"),
              edited("2\\name=Hall", "  2/name = \"Hall\" ; inside"),
              edited("size=2", "# 3\\address=rtsp://old/live\n# 3\\name=Old\n# a remark\n; \"another"),
              toQString(twoCameras).replace('\n', "\r\n").replace("2\\", "10\\").toStdString(),
              twoCameras + "[future]\n# key=old\nkey=value"}) {
            writeSettings(text);
            const Run run = saved();
            QCOMPARE(run.output + run.errors, twoListed);
            QCOMPARE(mien({"cameras", "--save", "Yard=rtsp://yard/live"}).errors, "");
            QCOMPARE(saved().output, twoListed + "Yard\trtsp://yard/live\n");
        }
        QVERIFY(settings().ends_with("[future]\nkey=value\n"));
    }

    void aDamagedFileIsNamedAndLeftAsItIs() {
        for (const auto& [text, line, readable] : std::vector<std::tuple<std::string, int, int>>{
                 {edited("[cameras]", "[cameras"), 1, 0},
                 {edited("[cameras]\n", ""), 1, 0},
                 {edited("[cameras]", "[Cameras]"), 2, 0},
                 {edited("2\\name=Hall\nsize=2\n", ""), 4, 1},
                 {edited("2\\name=Hall\nsize=2\n", "2\\na"), 5, 1},
                 {edited("1\\address", "1\\adress"), 2, 1},
                 {edited("1\\address=rtsp://door/live", "1\\address="), 2, 1},
                 {edited("2\\name=Hall", "2\\name=\"Hall"), 5, 1},
                 {edited("2\\name=Hall", "2\\name=H\xE4ll"), 5, 2},
                 {edited("hall/live", "hall/live;stream=1"), 4, 2},
                 {edited("size=2", "2\\name=Yard"), 6, 2},
                 {edited("size=2", std::string(40, '\0')), 6, 2}}) {
            writeSettings(text);
            const std::string place = "mien.conf is damaged at line " + std::to_string(line) + ',';
            const Run run = saved();
            MIEN_CONTAINS(run.errors, place);
            QVERIFY2(run.output.count('\n') >= readable, text.c_str());
            for (const Run& refused :
                 {mien({"cameras", "--save", "Yard=rtsp://yard/live"}), mien({"cameras", "--forget", "Door"})}) {
                MIEN_CONTAINS(refused.errors, place);
                QCOMPARE(refused.status, 1);
            }
            QCOMPARE(settings(), text);
        }
    }

    void noChangeOfAByteLosesAnAddressAtTheNextSave() {
        std::mt19937 random(1);
        int refusals = 0;
        for (int round = 0; round < 60; ++round) {
            std::string text = twoCameras;
            text.at(random() % text.size()) = std::string_view("\0\n\"\\;#=[]x\xFF", 11).at(random() % 11);
            writeSettings(text);
            if (mien({"cameras", "--save", "Yard=rtsp://yard/live"}).status != 0) {
                QCOMPARE(settings(), text);
                ++refusals;
            } else {
                QVERIFY2(toQString(settings()).count("\\address=") == 3, text.c_str());
            }
        }
        QVERIFY(refusals > 0 && refusals < 60);
    }

    void aDiskThatFillsAtAnyByteLosesNothing() {
        int saves = 0;
        for (std::size_t padding = 760; padding < 920; padding += 4) {
            const std::string text = twoCameras + "[future]\nkey=" + std::string(padding, 'x') + "\nlast=1\n";
            writeSettings(text);
            const Run run = shell("ulimit -f 1; \"$0\" cameras --save Yard=rtsp://yard/live");
            if (run.status == 0) {
                QVERIFY(settings().ends_with("x\nlast=1\n"));
                ++saves;
            } else {
                MIEN_CONTAINS(run.errors, "can't be written");
                QCOMPARE(settings(), text);
            }
        }
        QVERIFY(saves > 0 && saves < 40);
        QCOMPARE(shell("ls \"$XDG_CONFIG_HOME/mien\"").output, "mien.conf\n");
    }

    void aLinkedFileStaysLinked() {
        const std::filesystem::path link = home_.value() / "config/mien/mien.conf";
        std::filesystem::create_directories(link.parent_path());
        std::filesystem::create_symlink(files_.write("dotfiles/mien.conf", twoCameras), link);
        QCOMPARE(mien({"cameras", "--forget", "Hall"}).status, 0);
        QVERIFY(std::filesystem::is_symlink(link));
        QCOMPARE(saved().output, "Door\trtsp://door/live\n");
    }

    void withoutAKeyringTheEnvironmentCompletesAnAddress() {
        const WebServer door(refusal());
        const std::string path = "/user=me_password=sesame_channel=2_stream=1.sdp";
        MIEN_CONTAINS(mien({"cameras", "--save", "door=" + door.url(path)}).errors, "MIEN_PASSWORD_DOOR");
        QVERIFY(!toQString(settings()).contains("sesame"));
        environment_.insert("MIEN_PASSWORD_DOOR", "sesame");
        QVERIFY(isAskedFor(door, path));

        MIEN_CONTAINS(mien({"cameras", "--save", "door=" + door.url("/xyzzy/live", "me@")}).errors,
                      "MIEN_ADDRESS_DOOR");
        QVERIFY(!toQString(settings()).contains("xyzzy"));
        MIEN_CONTAINS(mien({"watch"}).errors, "MIEN_ADDRESS_DOOR");
        QCOMPARE(door.countRequestsWith("/live"), 0);
        environment_.insert("MIEN_ADDRESS_DOOR", toQString(door.url("/xyzzy/live", "me@")));
        QVERIFY(isAskedFor(door, "/xyzzy/live"));
        QCOMPARE(door.countRequestsWith("Basic bWU6c2VzYW1l"), 1); // me:sesame
        QVERIFY(!mien({"watch"}).errors.contains("xyzzy"));
        MIEN_CONTAINS(mien({"cameras", "--save", "door=" + door.url("/***/live")}).errors, "Give the whole address");
    }

    void savedSecretsMoveToTheKeyringOnceThereIsOne() {
        const WebServer door(refusal());
        const std::string path = "/xyzzy/video?sig=sesame";
        const std::string old = "[cameras]\n1\\address=\"" + door.url(path) + "\"\n1\\hasSecrets=false\n1\\name=door\n";
        writeSettings(old);
        const Run run = saved();
        MIEN_CONTAINS(run.errors, "is still in");
        QVERIFY(!(run.output + run.errors).contains(QRegularExpression("xyzzy|sesame")));
        QVERIFY(isAskedFor(door, path));
        QCOMPARE(settings(), old);

        const Keyring keyring;
        use(keyring);
        for (const std::vector<std::string>& command : {std::vector<std::string>{"watch"}, {"cameras", "--saved"}}) {
            writeSettings(old);
            MIEN_CONTAINS(mien(command).errors, "moved it to the keyring");
            QVERIFY(!toQString(settings()).contains(QRegularExpression("xyzzy|sesame")));
            QCOMPARE(saved().errors, "");
            QVERIFY(isAskedFor(door, path));
        }
    }

    void aMoveKeepsThePasswordThatIsInTheKeyringOrTheEnvironment() {
        const WebServer door(refusal());
        const Keyring keyring;
        use(keyring);
        const auto saveAsBefore = [&](const std::string& address) {
            writeSettings("[cameras]\n1\\address=\"" + address + "\"\n1\\hasSecrets=true\n1\\name=door\n");
            MIEN_CONTAINS(saved().errors, "moved it to the keyring");
        };
        QCOMPARE(mien({"cameras", "--save", "door=" + door.url("/xyzzy", "me:sesame@")}).errors, "");
        saveAsBefore(door.url("/xyzzy", "me@"));
        QVERIFY(isAskedFor(door, "Basic bWU6c2VzYW1l"));
        environment_.insert("MIEN_PASSWORD_DOOR", "other");
        QVERIFY(isAskedFor(door, "Basic bWU6b3RoZXI="));
        saveAsBefore(door.url("/video?token=&sig=xyzzy"));
        QVERIFY(isAskedFor(door, "/video?token=other&sig=xyzzy"));
    }
};

QTEST_GUILESS_MAIN(SavedCamerasTest)
#include "saved_cameras_test.moc"
