#include "tests/support/testing.h"
#include "vision/base/limits.h"
#include "vision/study/markers.h"

#include <random>

using namespace mien;
using namespace mien::test;

namespace fs = std::filesystem;

class MarkersTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    const fs::path video_ = scratch_.write("talk.mp4", "a video");
    const fs::path beside_ = scratch_ / "talk.mp4.mienmarks";
    const std::string stored_ = readFile(MIEN_TEST_DATA "/markers-v1.mienmarks");
    const Markers inStored_{{1.5, 1.5}, {12.4, 31, "Zoë's first answer"}};

    static Markers add(const MarkerFile& file, const Marker& marker) {
        return file.change([&](Markers& all) { all.push_back(marker); });
    }

private Q_SLOTS:
    void init() {
        qputenv("XDG_DATA_HOME", (scratch_ / "data").c_str());
        fs::remove_all(beside_);
    }

    void formatOneOpensAsEditorsSaveIt() {
        const std::string windows = toQString(stored_).replace("\n", "\r\n").toStdString();
        for (const std::string& text : {stored_, windows, "\xEF\xBB\xBF" + stored_}) {
            scratch_.write(beside_.filename(), text);
            QVERIFY(MarkerFile(video_, 60.1).read() == inStored_);
        }
    }

    void anyMarkersComeBackInOrderFromAPrivateFile() {
        std::mt19937 random(1);
        const std::array<std::string, 5> notes{"", "a \"quote\", \\ and\na line", "=1+1", "日本語 🙂",
                                               std::string("a\0b", 3)};
        Markers all;
        for (int i = 0; i < 40; ++i) {
            const double from = std::uniform_real_distribution(0.0, 60.0)(random);
            all.push_back({from, from + (i % 2) / 3.0, notes.at(random() % notes.size())});
            add(MarkerFile(video_, 60), all.back()); // as if from many windows
        }
        std::sort(all.begin(), all.end());
        QVERIFY(MarkerFile(video_, 60).read() == all);
        QVERIFY(fs::status(beside_).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
        MarkerFile(video_, 60).change([](Markers& markers) { markers.clear(); });
        QVERIFY(!fs::exists(beside_));
    }

    void aDamagedOrForeignFileIsNamedAndLeftAsItIs_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto edited = [this](const char* from, const char* to) { return toQString(stored_).replace(from, to); };
        QTest::newRow("empty") << ""
                               << "empty";
        QTest::newRow("text") << "00:01 hello"
                              << "not a file of Mien's markers";
        QTest::newRow("other JSON") << R"({"markers": [{"time": 3}]})"
                                    << "not a file of Mien's markers";
        QTest::newRow("a list") << "[1]"
                                << "not a file of Mien's markers";
        QTest::newRow("newer") << edited("markers\": 1", "markers\": 2") << "format 2";
        QTest::newRow("another video's") << edited("60.0", "95") << "another video, which lasts 95 s";
        QTest::newRow("unknown key") << edited("\"duration", "\"author\": 1, \"duration") << "\"author\"";
        QTest::newRow("two lists") << edited("\"duration", "\"markers\": [], \"duration") << "repeated";
        QTest::newRow("no list") << R"({"mien_markers": 1, "duration": 60})"
                                 << "lacks";
        QTest::newRow("backwards") << edited("31.0", "3") << "marker 2";
        QTest::newRow("negative") << edited("1.5", "-1") << "marker 1";
        QTest::newRow("time as text") << edited("1.5", "\"1.5\"") << "marker 1";
        QTest::newRow("misspelt") << edited("note", "nota") << "marker 2";
        QTest::newRow("vast") << toQString(stored_) + QString(limits::markerBytes, ' ') << "4 MiB";
    }

    void aDamagedOrForeignFileIsNamedAndLeftAsItIs() {
        const QFETCH(QString, text);
        const QFETCH(QString, cause);
        scratch_.write(beside_.filename(), text.toStdString());
        const MarkerFile file(video_, 60);
        for (const std::string& error : {errorOf([&] { file.read(); }), errorOf([&] { add(file, {}); })}) {
            MIEN_CONTAINS(error, "talk.mp4.mienmarks");
            MIEN_CONTAINS(error, cause);
        }
        QVERIFY(readFile(beside_) == text.toStdString());
    }

    void aFileThatIsCutShortIsNeverReadInPart() {
        for (std::size_t size = 0; size <= stored_.rfind('}'); ++size) {
            scratch_.write(beside_.filename(), stored_.substr(0, size));
            MIEN_CONTAINS(errorOf([&] { MarkerFile(video_, 60).read(); }), "talk.mp4.mienmarks");
        }
    }

    void aRenamedVideoFindsItsMarkersAndNoOtherDoes() {
        const fs::path video = scratch_.write("clips/a.mp4", "one video");
        add(MarkerFile(video, 60), inStored_[1]);
        QVERIFY(MarkerFile(scratch_.write("clips/copy.mp4", "one video"), 60).read().empty());
        fs::rename(video, scratch_ / "clips/b.mp4");
        QVERIFY(MarkerFile(scratch_ / "clips/b.mp4", 60).read() == Markers{inStored_[1]});
        QVERIFY(MarkerFile(scratch_.write("clips/c.mp4", "another video"), 60).read().empty());
    }

    void whereNoFileCanLieBesideTheVideoItIsKeptWithTheUsersData() {
        const fs::path video = scratch_.write(std::string(248, 'v') + ".mp4", "a video"); // no room for a longer name
        add(MarkerFile(video, 60), inStored_[1]);
        QVERIFY(MarkerFile(video, 60).read() == Markers{inStored_[1]});
        QCOMPARE(MarkerFile(video, 60).path().parent_path(), scratch_ / "data/mien/markers");
        QVERIFY(MarkerFile(scratch_ / "gone/other.mp4", 60).read().empty());
        QCOMPARE(MarkerFile(scratch_ / "gone/other.mp4", 60).path().parent_path(), scratch_ / "data/mien/markers");
    }
};

QTEST_GUILESS_MAIN(MarkersTest)
#include "markers_test.moc"
